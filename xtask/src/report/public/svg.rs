//! The elements of an SVG picture.

/// An attribute for [`text`].
pub const BOLD: &str = " font-weight='bold'";

/// A picture with its own background, so that it reads the same on light and dark pages.
pub fn document(width: usize, height: usize, body: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='12' fill='#212529'>\n\
         <rect width='{width}' height='{height}' rx='6' fill='#f8f9fa'/>\n{body}</svg>\n"
    )
}

/// One line of text, escaped.
pub fn text(x: usize, top: usize, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x='{x}' y='{}'{attributes}>{content}</text>\n", top + 10)
}
