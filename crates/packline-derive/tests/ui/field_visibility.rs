mod bank {
    #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
    pub struct Account {
        pub id: u64,
        balance: i64,
    }
}

fn main() {
    let _ = bank::Account::FIELDS.id;
    let _ = bank::Account::FIELDS.balance;
}
