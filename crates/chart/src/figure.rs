//! A chart that has been laid out, and not yet painted.

use crate::Series;
use crate::palette::{Ink, Symbol};

/// The size of all lettering, in CSS pixels.
pub(crate) const FONT_SIZE: f64 = 11.0;

/// A generous width of one letter. Measuring text would cost the page a layout for each label.
pub(crate) const LETTER_WIDTH: f64 = 6.6;

pub(crate) type Point = (f64, f64);

/// The marks of one chart, in CSS pixels from its top left corner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub(crate) marks: Vec<(Mark, Ink)>,
    targets: Vec<(Rect, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mark {
    /// Never painted thinner than one CSS pixel, so that nothing short or small is lost.
    Bar(Rect),
    Line(Vec<Point>),
    /// Painted faintly, so that what lies under it shows.
    Area(Vec<Point>),
    Symbol {
        symbol: Symbol,
        centre: Point,
        radius: f64,
    },
    /// Centred on its point vertically.
    Text {
        text: String,
        at: Point,
        align: Align,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

impl Figure {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { width, height, ..Self::default() }
    }

    /// This figure with another under it.
    pub fn above(mut self, below: Self) -> Self {
        for (mut mark, ink) in below.marks {
            match &mut mark {
                Mark::Bar(bar) => {
                    (bar.top, bar.bottom) = (bar.top + self.height, bar.bottom + self.height)
                }
                Mark::Line(points) | Mark::Area(points) => {
                    points.iter_mut().for_each(|(_, y)| *y += self.height)
                }
                Mark::Symbol { centre: (_, y), .. } | Mark::Text { at: (_, y), .. } => {
                    *y += self.height
                }
            }
            self.marks.push((mark, ink));
        }
        self.height += below.height;
        self
    }

    /// The index of the histogram bin or the cause that is drawn at a point.
    pub fn item_at(&self, x: f64, y: f64) -> Option<usize> {
        let holds = |area: &Rect| {
            (area.left..area.right).contains(&x) && (area.top..area.bottom).contains(&y)
        };
        self.targets.iter().find(|(area, _)| holds(area)).map(|&(_, item)| item)
    }

    pub(crate) fn target(&mut self, area: Rect, item: usize) {
        self.targets.push((area, item));
    }

    pub(crate) fn add(&mut self, mark: Mark, ink: impl Into<Ink>) {
        self.marks.push((mark, ink.into()));
    }

    pub(crate) fn horizontal(&mut self, y: f64, left: f64, right: f64, ink: Ink) {
        self.add(Mark::Bar(Rect { left, top: y, right, bottom: y }), ink);
    }

    pub(crate) fn vertical(&mut self, x: f64, top: f64, bottom: f64, ink: Ink) {
        self.add(Mark::Bar(Rect { left: x - 0.5, top, right: x + 0.5, bottom }), ink);
    }

    pub(crate) fn shade(&mut self, Rect { left, top, right, bottom }: Rect, series: Series) {
        self.add(
            Mark::Area(vec![(left, top), (right, top), (right, bottom), (left, bottom)]),
            series,
        );
    }

    pub(crate) fn symbol(&mut self, series: Series, centre: Point, radius: f64) {
        self.add(Mark::Symbol { symbol: series.symbol(), centre, radius }, series);
    }

    pub(crate) fn text(&mut self, text: String, at: Point, align: Align, ink: Ink) {
        self.add(Mark::Text { text, at, align }, ink);
    }
}

pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

#[cfg(test)]
impl Figure {
    pub(crate) fn labels(&self) -> Vec<&str> {
        let marks = self.marks.iter();
        marks
            .filter_map(|(mark, _)| match mark {
                Mark::Text { text, .. } => Some(text.as_str()),
                _ => None,
            })
            .collect()
    }

    pub(crate) fn marks_of(&self, series: Series) -> Vec<&Mark> {
        self.marks.iter().filter(|(_, ink)| *ink == series.into()).map(|(mark, _)| mark).collect()
    }
}
