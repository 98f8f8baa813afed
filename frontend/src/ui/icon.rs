use leptos::prelude::*;

/// An icon: one stroked path on a grid of 24 by 24.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Glyph(&'static str);

impl Glyph {
    pub const ACTIVITY: Self = Self("M3 12h4l3-8 4 16 3-8h4");
    pub const ALERT: Self = Self("M12 3.5 2.5 20h19zM12 10v4.5M12 17.2v.1");
    pub const APPROVAL: Self = Self("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8 12.3l2.8 2.7L16 9.5");
    pub const BOOK: Self = Self(
        "M12 6.5C10 4.5 6.5 4.5 3.5 5v13.5c3-.5 6.5-.5 8.5 1.5 2-2 5.5-2 8.5-1.5V5c-3-.5-6.5-.5-8.5 1.5zM12 6.5V20",
    );
    pub const BOT: Self =
        Self("M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4h3M9 13v2M15 13v2");
    pub const CHART: Self = Self("M4 20h16M7 16v-5M12 16V5M17 16V9");
    pub const CHAT: Self = Self("M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7");
    pub const CLOSE: Self = Self("M6 6l12 12M18 6 6 18");
    pub const COPY: Self =
        Self("M10 8h9a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1H10a1 1 0 0 1-1-1V9a1 1 0 0 1 1-1zM5 16H4V4h11v1");
    pub const DISCORD: Self = Self(
        "M8 6h8c3 0 4 2 4.6 5l.9 5c.4 3-3 4-4.5 1.5L16 16H8l-1 1.5C5.5 20 2.1 19 2.5 16l.9-5C4 8 5 6 8 6zM9 10.5v1.5M15 10.5v1.5",
    );
    pub const DOWN: Self = Self("m7 10 5 5 5-5");
    pub const DOWNLOAD: Self = Self("M12 4v11M7.5 10.5 12 15l4.5-4.5M4 15v5h16v-5");
    pub const FLASK: Self =
        Self("M8.5 3h7M10 3v6.5L4.5 19a1.4 1.4 0 0 0 1.2 2h12.6a1.4 1.4 0 0 0 1.2-2L14 9.5V3M7 15h10");
    pub const HISTORY: Self = Self("M3.5 12A8.5 8.5 0 1 0 6 6L3.5 8.5M3.5 4v4.5H8M12 8v4.5l3 1.5");
    pub const HOME: Self = Self("M4 10.5 12 3.5l8 7V20h-5.5v-6h-5v6H4z");
    pub const INFO: Self = Self("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5M12 8v.1");
    pub const KEY: Self = Self("M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l9-9M16.5 7.5l3 3");
    pub const LINK: Self = Self(
        "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7L12 6.3M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1.5-1.5",
    );
    pub const LIST: Self = Self("M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5");
    pub const MENU: Self = Self("M4 7h16M4 12h16M4 17h16");
    pub const MODEL: Self = Self("M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z");
    pub const PEOPLE: Self = Self(
        "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20c.5-7 12.5-7 13 0M16 5a3.3 3.3 0 0 1 0 6M18 15c2 .7 3.3 2.3 3.5 5",
    );
    pub const PERSON: Self = Self("M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5c.5-7.5 14.5-7.5 15 0");
    pub const PLAY: Self = Self("M7 4.5v15l12-7.5z");
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const RECORD: Self = Self("M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6");
    pub const RIGHT: Self = Self("m10 7 5 5-5 5");
    pub const SEARCH: Self = Self("M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5");
    pub const SEND: Self = Self("M12 19V5M6 11l6-6 6 6");
    pub const SERVERS: Self = Self("M4 4h16v6.5H4zM4 13.5h16V20H4zM7.5 7.2h.5M7.5 16.8h.5");
    pub const SETTINGS: Self =
        Self("M4 8h9M19 8h1M4 16h1M11 16h9M16 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 13a3 3 0 1 0 0 6 3 3 0 0 0 0-6z");
    pub const SHIELD: Self = Self("M12 3 4.5 6v6c0 4.5 3 7.5 7.5 9 4.5-1.5 7.5-4.5 7.5-9V6zM9 12l2.2 2.2L15 10");
    pub const SIGN_OUT: Self = Self("M10 4H5v16h5M10 12h10M16 8l4 4-4 4");
    pub const TASK: Self = Self("m3.5 7 2 2L9 5M3.5 17l2 2L9 15M13 7h7.5M13 17h7.5");
    pub const TELEGRAM: Self = Self("M21 4 3 11l6 2.5L17.5 20zM9 13.5l.5 5.5 3-2.8M9 13.5 16 8");
    pub const TOOL: Self = Self("M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4");
    pub const UPLOAD: Self = Self("M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5");
}

/// Draws a glyph in the colour of the text. It is decoration, so whatever holds it needs words of its own.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=glyph.0 /></svg> }
}
