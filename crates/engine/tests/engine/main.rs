//! The engine's behaviour, through its public interface.

mod beams;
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
mod sampling;
mod ships;
mod side_view;
mod steps;
mod support;
mod turning;
mod twins;
mod units;
mod views;
mod zones;
