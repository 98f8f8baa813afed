//! Local stand-ins for Discord, Telegram and a model.
