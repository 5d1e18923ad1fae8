//! The message, as the server has it. The page was built from version 1, in `web/task.schema.json`.

/// An entry of the list. The server sends the whole list, and the page a task that it adds or changes.
#[derive(Debug, packline::Serialize, packline::Deserialize, packline::Describe)]
#[packline(version = 2)]
pub struct Task {
    /// 0 asks the server for a new one.
    pub id: u64,
    pub title: String,
    pub done: bool,
    /// The page does not know this field. It keeps its bytes, and sends them back.
    #[packline(since = 2, default = "nobody")]
    pub owner: String,
    #[packline(unknown)]
    pub unknown: packline::schema::Unknown,
}

fn nobody() -> String {
    "nobody".into()
}
