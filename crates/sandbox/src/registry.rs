//! The worlds that a sandbox holds.

use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;

use crate::{
    Platform, World,
    seed::{Claim, Seed},
    state::{State, User},
};

/// Beyond this many, the least recently used world that nothing is connected to is forgotten.
const MAX_WORLDS: usize = 1000;

/// The most recently used world comes last.
#[derive(Default)]
pub struct Registry(Mutex<IndexMap<Seed, World>>);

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
    /// The world of this seed, made afresh if it is not held.
    pub fn world(&self, seed: Seed) -> World {
        let mut worlds = self.0.lock();
        let world = worlds.shift_remove(&seed).unwrap_or_else(|| World::new(State::demo(seed)));
        if worlds.len() >= MAX_WORLDS
            && let Some(idle) = worlds.values().position(World::is_idle)
        {
            worlds.shift_remove_index(idle);
        }
        worlds.insert(seed, world.clone());
        world
    }

    pub fn bearer(&self, platform: Platform, token: &str) -> Option<Bearer> {
        let claim = Claim::read(platform, token)?;
        let world = self.world(claim.seed);
        let user = world.lock().user_by_id(platform, claim.user)?;
        Some(Bearer { world, user, generation: claim.generation })
    }

    /// The bot that is this OAuth2 client.
    pub fn client(&self, platform: Platform, client_id: &str) -> Option<(World, Arc<User>)> {
        let id = client_id.parse().ok()?;
        self.0.lock().values().find_map(|world| {
            let bot = world.lock().user_by_id(platform, id).filter(|user| user.is_bot())?;
            Some((world.clone(), bot))
        })
    }
}
