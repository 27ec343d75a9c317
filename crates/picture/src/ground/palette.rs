//! The colours of each district. Dusk deepens from the first to the last.

use super::program::Palette;
use crate::brush::rgb;
use propertime_level::place::District;

pub fn palette(district: District) -> Palette {
    // The sky's light, paving, grass, leaves, two roofs, stone, and the sky overhead and at the horizon.
    #[rustfmt::skip]
    let (is_flagged, colours) = match district {
        District::Green =>       (false, [0xc0acac, 0xa08c84, 0x629a58, 0x3f8a4a, 0xcf5f40, 0xd9a040, 0xe2d6c4, 0x4f6fb0, 0xffc488]),
        District::Sidings =>     (false, [0xb8a4ac, 0x948c8c, 0x749454, 0x4f8444, 0xb5583f, 0x5f7890, 0xdccbb8, 0x4a62a4, 0xffb47c]),
        District::Market =>      (false, [0xb09cb0, 0xa0888c, 0x569660, 0x38844e, 0xcc5a44, 0x4680b0, 0xe0d2cc, 0x445698, 0xffa47c]),
        District::Square =>      (true,  [0xa494b4, 0x9c9494, 0x509468, 0x348058, 0xb85450, 0x4c9490, 0xe4dad2, 0x3e4c8c, 0xf89684]),
        District::Lanterns =>    (false, [0x9088b4, 0x948c98, 0x509470, 0x3a7c60, 0xc05460, 0x7c68b4, 0xdcd2d8, 0x384080, 0xe8888c]),
        District::Canal =>       (false, [0x8c8cb8, 0xa08c8c, 0x4c9474, 0x327c64, 0xb85c48, 0x487cac, 0xdad4d4, 0x303a78, 0xd88494]),
        District::Foundry =>     (true,  [0x9084ac, 0x908c90, 0x6c8c5c, 0x4c7850, 0xa85440, 0x68707c, 0xd8b8a4, 0x2c306c, 0xe07860]),
        District::Fair =>        (false, [0x8480b4, 0xa8948c, 0x4c9478, 0x347c68, 0xd8505c, 0x40a4a8, 0xe8dcd4, 0x262a64, 0xb86c9c]),
        District::Observatory => (true,  [0x7880b4, 0x9898ac, 0x4c9078, 0x307468, 0x54949c, 0x7c70b0, 0xd8dce8, 0x1a2054, 0x9464a0]),
        District::Harbour =>     (false, [0x6c78ac, 0x9c98a4, 0x4c9080, 0x2e7068, 0xb05850, 0x4874b0, 0xdcdce4, 0x121844, 0x605898]),
    };
    let [dusk, mut paving, grass, leaves, roof, second_roof, stone, zenith, afterglow] =
        colours.map(|hex| rgb(hex).to_array().into());
    let naga_rust_rt::Vec4 { w: flagged, .. } = &mut paving;
    *flagged = f32::from(is_flagged);
    Palette { dusk, paving, grass, leaves, roof, second_roof, stone, zenith, afterglow }
}
