use callgate_model::Budget;

use super::{MAX_BYTES, only_reads};

fn is_read(text: &str) -> bool {
    only_reads(&Budget::for_request(), text) == Ok(true)
}

/// Each line of a list, with `⏎` for a line break.
fn queries(list: &str) -> impl Iterator<Item = String> {
    let lines = list.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(|line| line.replace('⏎', "\n"))
}

#[test]
fn everyday_queries_are_reads() {
    let mut refused = Vec::new();
    for query in queries(include_str!("../../../../tests/sql/reads.txt")) {
        let answer = only_reads(&Budget::for_request(), &query);
        if answer != Ok(true) {
            refused.push(format!("{query}: {answer:?}"));
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn what_could_change_something_is_no_read() {
    let others = queries(include_str!("../../../../tests/sql/others.txt"));
    assert_eq!(Vec::from_iter(others.filter(|query| is_read(query))), [""; 0]);
    for text in ["", " ", "select 1 --\r; drop table t", "select 1\0"] {
        assert!(!is_read(text), "{text:?}");
    }
}

#[test]
fn a_write_is_known_and_an_unknown_function_is_named() {
    let budget = &Budget::for_request();
    assert_eq!(only_reads(budget, "delete from t"), Ok(false));
    assert!(only_reads(budget, "select refund(7)").unwrap_err().to_string().contains("`refund`"));
}

#[test]
fn a_long_chain_overflows_no_stack() {
    let links = ["+1", " union select 1", "::a", "[1]", ".a", " div 1", " is null", " not", "-"];
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let run = move || {
        for link in links {
            let chain = link.repeat((MAX_BYTES - 20) / link.len());
            let budget = Budget::new(usize::MAX / 2);
            assert_ne!(only_reads(&budget, &format!("select a{chain} div 1")), Ok(false));
        }
    };
    small_stack.spawn(run).unwrap().join().unwrap();
    assert!(!is_read(&format!("select 1{}", " ".repeat(MAX_BYTES))));
}

#[test]
fn nesting_takes_linear_work() {
    let nestings = [
        ("(", ")"),
        ("lower(", ")"),
        ("lower(a := ", " x y)"),
        ("cast(", " as)"),
        ("position(", ")"),
        ("array[", "]"),
        ("(select * from (", ") x y)"),
        ("a in (", " x)"),
        ("case when ", " end"),
        ("interval ", ""),
        ("binary ", " ,"),
        ("not ", " ,"),
    ];
    for (open, close) in nestings {
        let query = format!("select {}1{}", open.repeat(22), close.repeat(22));
        let budget = Budget::for_request();
        let _ = only_reads(&budget, &query);
        assert!(budget.spent() < 30_000 * query.len(), "{open}: {}", budget.spent());
    }
}
