//! The engine's behaviour, through its public interface.

mod collisions;
mod contacts;
mod elastic;
mod forecast;
mod grapple;
mod kinematics;
mod player;
mod ropes;
mod support;
mod views;
