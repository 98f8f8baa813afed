//! The worlds that a sandbox holds.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use crate::{
    Error, Platform, World,
    error::Result,
    seed::{Claim, Seed},
    state::{State, User},
};

pub struct Registry {
    worlds: Mutex<HashMap<Seed, World>>,
    max_worlds: usize,
}

/// Whoever a token was issued to.
#[derive(Clone)]
pub struct Bearer {
    pub world: World,
    pub user: Arc<User>,
    generation: u16,
}

impl Bearer {
    pub fn is_revoked(&self, state: &State) -> bool {
        state.generation(&self.user) != self.generation
    }
}

impl Registry {
    pub fn new(max_worlds: usize) -> Self {
        Self { worlds: Mutex::default(), max_worlds }
    }

    /// The world of this seed. A new one may take the place of an unused one, but never of one in use.
    pub fn world(&self, seed: Seed) -> Result<World> {
        let mut worlds = self.worlds.lock();
        if worlds.len() >= self.max_worlds && !worlds.contains_key(&seed) {
            let unused = worlds.iter().filter_map(|(seed, world)| Some((*seed, world.unused_since()?)));
            let (oldest, _) = unused.min_by_key(|(_, since)| *since).ok_or(Error::Full(self.max_worlds))?;
            worlds.remove(&oldest);
        }
        Ok(entry(&mut worlds, seed))
    }

    /// The same for the program that runs the sandbox, which the limit does not bind.
    pub fn own_world(&self, seed: Seed) -> World {
        entry(&mut self.worlds.lock(), seed)
    }

    /// Fails if the sandbox is full, so that a good token is not taken for a bad one.
    pub fn bearer(&self, platform: Platform, token: &str) -> Result<Option<Bearer>> {
        let Some(claim) = Claim::read(platform, token) else { return Ok(None) };
        let world = self.world(claim.seed)?;
        let user = world.lock().user_by_id(platform, claim.user);
        Ok(user.map(|user| Bearer { world, user, generation: claim.generation }))
    }

    /// The bot that is this OAuth2 client.
    pub fn client(&self, platform: Platform, client_id: &str) -> Option<(World, Arc<User>)> {
        let id = client_id.parse().ok()?;
        self.find(|state| state.user_by_id(platform, id).filter(|user| user.is_bot()))
    }

    /// The bot that may answer the Discord interaction with this token.
    pub fn responder(&self, token: &str) -> Option<Bearer> {
        let (world, user) = self.find(|state| Some(state.interaction(token)?.bot.clone()))?;
        let generation = world.lock().generation(&user);
        Some(Bearer { world, user, generation })
    }

    /// Looks through all worlds, for a request that does not name its own.
    pub fn find<T>(&self, look: impl Fn(&State) -> Option<T>) -> Option<(World, T)> {
        self.worlds.lock().values().find_map(|world| look(&world.lock()).map(|found| (world.clone(), found)))
    }

    pub fn take_violations(&self) -> Vec<String> {
        self.worlds.lock().values().flat_map(World::take_violations).collect()
    }
}

fn entry(worlds: &mut HashMap<Seed, World>, seed: Seed) -> World {
    worlds.entry(seed).or_insert_with(|| World::new(State::demo(seed))).clone()
}
