//! Draws the speed-ups as a bar chart that reads on a light or a dark page.

use super::Row;

const LABEL_WIDTH: f64 = 110.0;
const LONGEST_BAR: f64 = 470.0;
const BAR_HEIGHT: f64 = 14.0;
const ROW_HEIGHT: f64 = 40.0;
const TOP: f64 = 60.0;
const SERIES: [(&str, &str); 2] = [("1 thread", "#8ab4e8"), ("2 threads", "#2a6fc9")];

pub(super) fn svg(passes: &str, rows: &[Row]) -> String {
    let scale = LONGEST_BAR / rows.iter().flat_map(|row| row.speedups).fold(1.0, f64::max);
    let mut shapes = vec![text(
        LABEL_WIDTH,
        18.0,
        "start",
        &format!("Speed, as a multiple of opt -passes={passes}"),
    )];
    for (x, (name, colour)) in [LABEL_WIDTH, LABEL_WIDTH + 100.0].into_iter().zip(SERIES) {
        shapes.extend(labelled_bar(x, 30.0, BAR_HEIGHT, colour, name));
    }
    let mut top = TOP;
    for row in rows {
        shapes.push(text(LABEL_WIDTH - 8.0, top + BAR_HEIGHT + 4.0, "end", &row.name));
        for ((y, speedup), (_, colour)) in
            [top, top + BAR_HEIGHT].into_iter().zip(row.speedups).zip(SERIES)
        {
            shapes.extend(labelled_bar(
                LABEL_WIDTH,
                y,
                speedup * scale,
                colour,
                &format!("{speedup:.1}×"),
            ));
        }
        top += ROW_HEIGHT;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{top}' font-family='sans-serif' \
         font-size='13' fill='#7d8590'>\n{}\n</svg>\n",
        LABEL_WIDTH + LONGEST_BAR + 60.0,
        shapes.join("\n"),
    )
}

fn labelled_bar(x: f64, y: f64, length: f64, colour: &str, label: &str) -> [String; 2] {
    [
        format!(
            "<rect x='{x}' y='{y}' width='{length:.1}' height='{BAR_HEIGHT}' fill='{colour}'/>"
        ),
        text(x + length + 5.0, y + BAR_HEIGHT - 2.0, "start", label),
    ]
}

fn text(x: f64, y: f64, anchor: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{y}' text-anchor='{anchor}'>{text}</text>")
}
