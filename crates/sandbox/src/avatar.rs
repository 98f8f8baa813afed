//! The pictures of people and chats. Each is drawn from its owner's id, so none is kept.

use std::io::{self, Read};

use actix_web::{HttpResponse, http::header::ContentType};
use flate2::{Compression, Crc, read::ZlibEncoder};

use crate::state::User;

pub const PIXELS: u8 = 64;
/// So that every world has someone to show without a picture.
const CAMERA_SHY: &str = "cleo";
const COLOURS: [[u8; 3]; 5] = [[79, 99, 220], [18, 140, 126], [205, 92, 60], [150, 80, 190], [40, 125, 190]];

/// What both platforms call the picture of the person or chat with this id.
pub fn key(id: i64) -> String {
    format!("{:032x}", id.cast_unsigned())
}

pub fn key_of_user(user: &User, id: i64) -> Option<String> {
    (!user.is_bot() && user.name != CAMERA_SHY).then(|| key(id))
}

/// The id that a [`key`] was made from.
pub fn owner(key: &str) -> Option<i64> {
    u64::from_str_radix(key, 16).ok().map(u64::cast_signed).filter(|id| self::key(*id) == key)
}

/// A pale bust for a person, or a ring for a chat, on a colour.
pub fn serve(id: i64, is_person: bool, media_type: ContentType) -> HttpResponse {
    let colour = COLOURS.into_iter().cycle().nth((id.unsigned_abs() % 251) as usize).unwrap_or_default();
    let mut rows = Vec::new();
    for y in 0..PIXELS {
        // Each row starts with its filter: none.
        rows.push(0);
        for x in 0..PIXELS {
            let within =
                |centre: i32, radius: i32| (i32::from(x) - 32).pow(2) + (i32::from(y) - centre).pow(2) < radius.pow(2);
            let is_pale = if is_person { within(25, 11) || within(62, 22) } else { within(32, 18) && !within(32, 10) };
            rows.extend(colour.map(|part| if is_pale { 215 + part / 8 } else { part }));
        }
    }
    match png(&rows) {
        Ok(png) => HttpResponse::Ok().content_type(media_type).body(png),
        Err(error) => HttpResponse::InternalServerError().body(error.to_string()),
    }
}

fn png(rows: &[u8]) -> io::Result<Vec<u8>> {
    let (mut file, mut packed) = (b"\x89PNG\r\n\x1a\n".to_vec(), Vec::new());
    ZlibEncoder::new(rows, Compression::fast()).read_to_end(&mut packed)?;
    let eight_bit_rgb = [0, 0, 0, PIXELS, 0, 0, 0, PIXELS, 8, 2, 0, 0, 0];
    for (kind, data) in [(b"IHDR", eight_bit_rgb.as_slice()), (b"IDAT", &packed), (b"IEND", &[])] {
        let (chunk, mut crc) = ([kind, data].concat(), Crc::new());
        crc.update(&chunk);
        file.extend(u32::try_from(data.len()).map_err(io::Error::other)?.to_be_bytes());
        file.extend(chunk.into_iter().chain(crc.sum().to_be_bytes()));
    }
    Ok(file)
}
