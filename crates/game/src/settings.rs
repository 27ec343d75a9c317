use crate::bindings::Bindings;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub bindings: Bindings,
    /// The player faces the top of the screen, not the pointer.
    pub fixed_facing: bool,
    /// The camera undoes the Thomas-Wigner turn of the player's axes.
    pub upright: bool,
    pub show_contacts: bool,
}
