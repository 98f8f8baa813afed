//! Changes to people, chats and places. Bots hear of each as they would from the real platform.

use crate::{
    Chat, ChatKind, Error, Person, Place, PlaceKind, Platform, Standing, World, discord,
    error::{Result, require},
    state::{Community, GuildRole, Overwrite, Room, vacant},
    telegram,
};

impl World {
    /// Adds a person to every chat. With `ordinary`, their ids are not the reserved ones.
    pub fn add_person(&self, name: &str, ordinary: bool) -> Result<Person> {
        let mut state = self.lock();
        vacant(&state.users, name)?;
        let ordinary = ordinary || state.seed.is_ordinary();
        let person = state.add_user(name, name, None, ordinary);
        state.chats.values_mut().for_each(|chat| chat.set_standing(&person, Standing::Member));
        Ok(state.describe_person(&person))
    }

    /// Adds a chat that `ada` owns, with all people, no bot, and one place of the same name.
    pub fn add_chat(&self, name: &str, kind: ChatKind) -> Result<Chat> {
        let mut state = self.lock();
        vacant(&state.chats, name).and(vacant(&state.rooms, name))?;
        let mut chat = Community::new(state.seed, name, kind, state.person("ada")?);
        state.people().for_each(|person| chat.set_standing(person, Standing::Member));
        state.add_room_to(&chat, name);
        Ok(state.chats.entry(name.to_owned()).or_insert(chat).describe())
    }

    /// Adds a channel to a guild, or a topic to a forum.
    pub fn add_channel(&self, name: &str, chat: &str) -> Result<Place> {
        let state = &mut *self.lock();
        vacant(&state.rooms, name)?;
        let chat = state.chat(chat)?.clone();
        require(matches!(chat.kind, ChatKind::Guild | ChatKind::Forum), "only guilds and forums have channels")?;
        let room = state.add_room_to(&chat, name);
        match room.platform {
            Platform::Discord => discord::events::room_changed(state, &room, "CREATE"),
            Platform::Telegram => telegram::events::topic_created(state, &room),
        }
        Ok(state.describe_room(&room))
    }

    /// Adds a thread to a Discord channel. With `members`, it is private to them.
    pub fn add_thread(&self, name: &str, channel: &str, members: &[&str]) -> Result<Place> {
        let state = &mut *self.lock();
        vacant(&state.rooms, name)?;
        let channel = state.room(channel)?;
        require(channel.kind == PlaceKind::Channel, "only Discord channels have threads")?;
        let mut thread = channel.thread(name, state.seed.snowflake("channel", name), &channel.owner);
        if !members.is_empty() {
            thread.members = members.iter().map(|member| state.user(member)).collect::<Result<_>>()?;
            thread.private = true;
        }
        let thread = state.add_room(thread);
        discord::events::room_changed(state, &thread, "CREATE");
        Ok(state.describe_room(&thread))
    }

    /// Has the person `by` add, promote, restrict or remove a person or a bot.
    pub fn set_member(&self, chat: &str, who: &str, standing: Standing, by: &str) -> Result<()> {
        let state = &mut *self.lock();
        let (user, by, before) = (state.user(who)?, state.person(by)?, state.chat(chat)?.clone());
        require(user.is_on(before.kind.platform()), format!("`{who}` and `{chat}` are on different platforms"))?;
        let is_subscriber = before.kind == ChatKind::Channel && standing.is_in() && standing != Standing::Admin;
        require(!(user.is_bot() && is_subscriber), "a bot can join a channel only as an administrator")?;
        state.chat_mut(chat)?.set_standing_by(&user, standing, &by);
        let after = state.chat(chat)?.clone();
        match after.kind.platform() {
            Platform::Discord => discord::events::member_changed(state, &before, &after, &user),
            Platform::Telegram => telegram::events::member_changed(state, &before, &after, &user, &by),
        }
        Ok(())
    }

    /// Gives a guild's member exactly these roles, and makes any that are new.
    pub fn set_roles(&self, chat: &str, who: &str, roles: &[&str]) -> Result<()> {
        let state = &mut *self.lock();
        let (user, before) = (state.user(who)?, state.chat(chat)?.clone());
        require(before.kind == ChatKind::Guild, "only guilds have roles")?;
        require(before.standing(&user).is_in(), format!("`{who}` is not in `{chat}`"))?;
        state.chat_mut(chat)?.set_roles(&user, roles.iter().copied());
        let after = state.chat(chat)?.clone();
        discord::events::member_changed(state, &before, &after, &user);
        Ok(())
    }

    /// Sets what a role, or `everyone`, may do throughout its guild.
    pub fn set_role_permissions(&self, chat: &str, role: &str, permissions: u64) -> Result<()> {
        let state = &mut *self.lock();
        let mut guild = state.chat(chat)?.clone();
        require(guild.kind == ChatKind::Guild, "only guilds have roles")?;
        let found = guild.roles.get(role).or((role == "everyone").then_some(&guild.everyone));
        let found = found.ok_or_else(|| Error::Unknown { kind: "role", name: role.to_owned() })?;
        let changed = GuildRole { permissions, ..found.clone() };
        guild.replace_role(&changed);
        state.save_chat(&guild);
        discord::events::role_changed(state, &guild, &changed, "UPDATE");
        Ok(())
    }

    /// Puts a person in a guild's voice channel, made if it is new, or in none.
    pub fn set_voice(&self, chat: &str, person: &str, channel: Option<&str>) -> Result<()> {
        let state = &mut *self.lock();
        let (user, mut guild) = (state.person(person)?, state.chat(chat)?.clone());
        require(guild.kind == ChatKind::Guild, "only guilds have voice channels")?;
        require(guild.standing(&user).is_in(), format!("`{person}` is not in `{chat}`"))?;
        let voice = channel.map(|name| discord::channels::voice(state, &guild, name)).transpose()?;
        guild.members.entry(user.name.clone()).and_modify(|member| member.voice = voice);
        state.save_chat(&guild);
        Ok(())
    }

    /// Sets a Discord channel's permission overwrite for a person, a bot, a role or `everyone`.
    pub fn set_permissions(&self, place: &str, target: &str, allow: u64, deny: u64) -> Result<()> {
        let state = &mut *self.lock();
        let mut room = state.room(place)?;
        let guild = state.chat_of(&room).filter(|_| room.kind == PlaceKind::Channel);
        let guild = guild.ok_or_else(|| Error::Refused("only Discord channels have permissions".to_owned()))?;
        let (id, is_member) = match guild.roles.get(target) {
            Some(role) => (role.id, false),
            None if target == "everyone" => (guild.id, false),
            None => (state.user(target)?.discord, true),
        };
        room.overwrites.retain(|overwrite| overwrite.id != id);
        room.overwrites.push(Overwrite { id, is_member, allow, deny });
        let room = state.add_room(room);
        discord::events::room_changed(state, &room, "UPDATE");
        Ok(())
    }

    /// Locks a thread, closes a topic, or has a DM's person block the bot; or undoes that.
    pub fn set_closed(&self, place: &str, closed: bool) -> Result<()> {
        let state = &mut *self.lock();
        let room = Room { closed, ..state.room(place)? };
        require(!matches!(room.kind, PlaceKind::Channel | PlaceKind::Group), "only DMs, threads and topics close")?;
        let room = state.add_room(room);
        match (room.platform, room.kind) {
            (Platform::Discord, PlaceKind::Thread) => discord::events::room_changed(state, &room, "UPDATE"),
            (Platform::Telegram, PlaceKind::Dm) => telegram::events::block_changed(state, &room),
            _ => {}
        }
        Ok(())
    }

    /// Archives a Discord thread. New sessions are not told of it, until a message wakes it.
    pub fn archive(&self, place: &str) -> Result<()> {
        let state = &mut *self.lock();
        let thread = Room { archived: true, ..state.room(place)? };
        require(thread.kind == PlaceKind::Thread, "only Discord threads are archived")?;
        let thread = state.add_room(thread);
        discord::events::room_changed(state, &thread, "UPDATE");
        Ok(())
    }

    /// Upgrades a Telegram group to a supergroup, which gives it a new id.
    pub fn migrate(&self, chat: &str) -> Result<Chat> {
        let state = &mut *self.lock();
        let before = state.chat(chat)?.clone();
        require(before.kind == ChatKind::Group, "only a plain Telegram group can become a supergroup")?;
        state.chat_mut(chat)?.upgrade();
        let after = state.chat(chat)?.clone();
        telegram::events::migrated(state, &before, &after);
        Ok(after.describe())
    }
}
