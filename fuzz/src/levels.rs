//! Random levels and inputs, most of them valid, in every spacetime.

use libfuzzer_sys::arbitrary::Unstructured;
use propertime::{DVec2, Input, Waypoint};
use propertime_level::fields::device_names;

/// Draws random choices from the fuzzer's bytes.
pub struct Generator<'a>(pub Unstructured<'a>);

impl Generator<'_> {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.choose_index(bound).unwrap_or(0)
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A point within `reach` metres of the origin on each axis. It lies on a half-metre grid, so that
    /// things often touch exactly, or coincide.
    fn point(&mut self, reach: usize) -> [f64; 2] {
        [0; 2].map(|_| 0.5 * self.below(4 * reach + 1) as f64 - reach as f64)
    }

    fn velocity(&mut self) -> String {
        let velocity = DVec2::from(self.point(2)).normalize_or_zero()
            * self.one_of(&[0.0, 1e-7, 1.0, 6.0, 9.0, 9.999]);
        format!("{:?}", velocity.to_array())
    }

    fn body(&mut self) -> String {
        let (mass, restitution) = (self.one_of(&[1.0, 1e-3, 1e3]), self.one_of(&[1.0, 0.0, 0.5]));
        format!(
            "position = {:?}\nvelocity = {}\nmass = {mass}\nrestitution = {restitution}\n",
            self.point(8),
            self.velocity()
        )
    }

    fn object(&mut self, number: usize, count: usize) -> String {
        let kind = self.one_of(&["free", "scripted", "elastic", "free"]);
        let mut text = format!("[[object]]\nid = 'o{number}'\nbody = '{kind}'\n{}", self.body());
        let shape = if kind == "elastic" { 2 } else { self.below(4) };
        if shape < 2 {
            text += &format!("radius = {}\n", self.one_of(&[0.5, 0.05, 2.0]));
        } else {
            let arc = if shape == 3 { ", radius = 5" } else { "" };
            text += &format!(
                "solid = true\nspin = {}\npoints = {{ a = [-1, 0], b = [1, 0], c = {:?} }}\n",
                self.one_of(&[0.0, 0.0, 1.5]),
                self.point(2)
            );
            text += &format!(
                "edges = [{{ from = 'a', to = 'b'{arc} }}, {{ from = 'b', to = 'c' }}, {{ from = 'c', to = 'a' }}]\n"
            );
        }
        if kind == "scripted" && self.below(2) == 1 {
            text += &format!(
                "motion = [{{ thrust = {:?}, for = 1 }}, {{ kick = {} }}, {{ coast = 0.5 }}]\nrepeat = {}\n",
                self.point(4),
                self.velocity(),
                self.below(2) == 1
            );
        }
        if let Some(device) = device_names().nth(self.below(36)).filter(|_| kind != "elastic") {
            let needed = [
                ("laser", "direction = [1, 0]"),
                ("fuse", "length = 1\ndeadly = true"),
                ("delay", "duration = 0.001"),
            ];
            text += &format!(
                "device = '{device}'\ninput = 'g{}'\n{}\n",
                self.below(2),
                needed.iter().find(|needed| needed.0 == device).map_or("", |needed| needed.1)
            );
        }
        if self.below(4) == 1 {
            text += &format!(
                "[[rope]]\nfrom = 'o{number}{}'\nto = '{}'\nlength = 3\nstiffness = {}\n",
                if shape < 2 { "" } else { ".a" },
                [format!("o{}", self.below(count)), "player".into()][self.below(2)],
                self.one_of(&[100, 10_000])
            );
        }
        text
    }

    pub fn level(&mut self) -> String {
        let gravity = self.one_of(&[
            "",
            "gravity = { kind = 'uniform', g = 3 }",
            "gravity = { kind = 'star', gm = 20 }",
            "gravity = { kind = 'cone', deficit = 2 }",
        ]);
        let mut text = format!(
            "format = 1\n{gravity}\ndrag = {}\nfriction = {}\n",
            self.one_of(&[0.0, 0.0, 0.5]),
            self.one_of(&[0.0, 0.6])
        );
        text += &format!(
            "[player]\ntransition = {}\n{}",
            self.one_of(&["'instant'", "20"]),
            self.body()
        );
        // Two gates in a loop.
        text += "[[object]]\nid = 'g0'\ndevice = 'not'\ninput = 'g1'\nposition = [9, 9]\n[[object]]\nid = 'g1'\ndevice = 'or'\ninput = 'g0'\nposition = [9, 8]\n";
        let count = self.below(6);
        (0..count).for_each(|number| text += &self.object(number, count));
        for _ in 0..self.below(3) {
            text += &format!(
                "[[wall]]\npath = {:?}\nclosed = true\nrestitution = {}\n",
                [0; 3].map(|_| self.point(10)),
                self.one_of(&[1, 0])
            );
        }
        if self.below(4) == 1 {
            text += &format!(
                "[[swarm]]\nid = 'gas'\norigin = {:?}\ncolumns = 3\nrows = 3\npitch = {}\nspeed = 5\nrestitution = {}\n",
                self.point(8),
                self.one_of(&[2.0, 1.0, 0.3]),
                self.one_of(&[1.0, 0.2])
            );
        }
        text
    }

    pub fn input(&mut self) -> Input {
        let waypoint = Waypoint::at_speed(self.point(10), self.one_of(&[6.0, 0.1, 9.99]));
        match self.below(9) {
            0 => Input::Thrust(waypoint.at),
            1 => Input::Brake,
            2 => Input::Cruise(waypoint),
            3 => Input::Route(vec![waypoint, Waypoint::new(self.point(10))]),
            4 => Input::Jump,
            5 => Input::Grapple(waypoint.at),
            6 => Input::Release,
            7 => Input::Reel(self.one_of(&[-1.0, 0.0, 1.0])),
            _ => Input::Use,
        }
    }
}
