use std::marker::PhantomData;

#[derive(packline::Serialize)]
struct Id<M>(u32, PhantomData<M>);

#[derive(packline::Serialize)]
struct Row<M> {
    id: Id<M>,
}

struct User;

fn main() {
    let _ = packline::encode(&Row::<User> { id: Id(1, PhantomData) });
}
