//! Paints a figure with plotters.

use plotters::coord::Shift;
use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::{
    Circle, Color, DrawingArea, DrawingBackend, FontDesc, FontFamily, FontStyle, IntoDrawingArea,
    PathElement, Polygon, RGBAColor, RGBColor, Rectangle, Text,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::figure::{Align, FONT_SIZE, Mark, Point};
use crate::{Colour, Figure, Theme};

const FONT: FontFamily<'_> = FontFamily::Name("system-ui, sans-serif");
const AREA_OPACITY: f64 = 0.16;
const LINE_WIDTH: f64 = 1.3;

type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

impl Figure {
    /// Paints on a backend that has `scale` of its own pixels to each CSS pixel.
    pub fn draw<B: DrawingBackend>(&self, backend: B, theme: Theme, scale: f64) -> Painted<B> {
        let pen = Pen { scale, font_size: FONT_SIZE * scale };
        paint(self, backend, theme, pen)
    }

    #[cfg(feature = "svg")]
    pub(crate) fn svg(&self, theme: Theme) -> String {
        // The backend takes whole pixels only, so it is given finer ones. It also shrinks text.
        const SCALE: f64 = 2.0;
        const TEXT_SHRINKAGE: f64 = 1.24;
        let pen = Pen { scale: SCALE, font_size: FONT_SIZE * SCALE * TEXT_SHRINKAGE };
        let size = ((self.width * SCALE) as u32, (self.height * SCALE) as u32);
        let mut svg = String::new();
        let backend = plotters::backend::SVGBackend::with_string(&mut svg, size);
        paint(self, backend, theme, pen).map(|()| svg).unwrap_or_default()
    }
}

fn paint<B: DrawingBackend>(figure: &Figure, backend: B, theme: Theme, pen: Pen) -> Painted<B> {
    let area = backend.into_drawing_area();
    for (mark, ink) in &figure.marks {
        let Colour(red, green, blue) = ink.colour(theme);
        pen.draw(&area, mark, RGBColor(red, green, blue).mix(ink.opacity()))?;
    }
    area.present()
}

#[derive(Clone, Copy)]
struct Pen {
    scale: f64,
    font_size: f64,
}

impl Pen {
    fn draw<B: DrawingBackend>(
        self,
        area: &DrawingArea<B, Shift>,
        mark: &Mark,
        colour: RGBAColor,
    ) -> Painted<B> {
        match mark {
            Mark::Bar(bar) => {
                let thinnest = self.thickness(1.0).cast_signed();
                let (left, top) = self.pixel((bar.left, bar.top));
                let (right, bottom) = self.pixel((bar.right, bar.bottom));
                let right = right.max(left.saturating_add(thinnest));
                let bottom = bottom.max(top.saturating_add(thinnest));
                area.draw(&Rectangle::new([(left, top), (right, bottom)], colour.filled()))
            }
            Mark::Line(points) => {
                let stroke = colour.stroke_width(self.thickness(LINE_WIDTH));
                area.draw(&PathElement::new(self.pixels(points), stroke))
            }
            Mark::Area(points) => {
                area.draw(&Polygon::new(self.pixels(points), colour.mix(AREA_OPACITY).filled()))
            }
            &Mark::Symbol { symbol, centre, radius } => match symbol.corners(centre, radius) {
                Some(corners) => area.draw(&Polygon::new(self.pixels(&corners), colour.filled())),
                None => {
                    let radius = self.thickness(radius);
                    area.draw(&Circle::new(self.pixel(centre), radius, colour.filled()))
                }
            },
            Mark::Text { text, at, align } => {
                let side = match align {
                    Align::Left => HPos::Left,
                    Align::Centre => HPos::Center,
                    Align::Right => HPos::Right,
                };
                let font = FontDesc::new(FONT, self.font_size, FontStyle::Normal);
                let style = font.color(&colour).pos(Pos::new(side, VPos::Center));
                area.draw(&Text::new(text.as_str(), self.pixel(*at), style))
            }
        }
    }

    fn thickness(self, css_pixels: f64) -> u32 {
        (css_pixels * self.scale).round().max(1.0) as u32
    }

    fn pixel(self, (x, y): Point) -> (i32, i32) {
        ((x * self.scale).round() as i32, (y * self.scale).round() as i32)
    }

    fn pixels(self, points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }
}
