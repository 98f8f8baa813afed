//! Running a bot from inside Discord and Telegram.

mod access;
mod discord;
mod pairing;
mod senders;
mod shared;
mod telegram;
mod unknown;
