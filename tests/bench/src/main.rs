//! Times the policy engine. `docs/performance.md` explains the method.

mod cedar;
mod deciding;
mod diffing;
mod tenant;
mod timing;

fn main() -> anyhow::Result<()> {
    deciding::report()?;
    println!();
    diffing::report()
}
