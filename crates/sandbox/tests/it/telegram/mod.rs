mod actions;
mod buttons;
mod chats;
mod polling;
mod sending;
mod updates;
mod webhooks;
