//! The engine's behaviour, through its public interface.

mod boxes;
mod collisions;
mod contacts;
mod devices;
mod elastic;
mod forecast;
mod grapple;
mod gravity;
mod heaps;
mod kinematics;
mod layers;
mod lensing;
mod outlines;
mod player;
mod ropes;
mod ships;
mod side_view;
mod support;
mod turning;
mod twins;
mod views;
mod zones;
