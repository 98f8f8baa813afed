mod events;
mod gateway;
mod limits;
mod messages;
mod permissions;
mod resources;
mod resume;
mod socket;
