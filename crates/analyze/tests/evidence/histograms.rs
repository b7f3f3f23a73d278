use super::*;

const BEFORE: &str = "4242:
 num     #instances         #bytes  class name (module)
-------------------------------------------------------
   1:          1000        5000000  [B (java.base@17.0.18)
   2:          1000          24000  shop.Order
   3:            10           4000  [Ljava.lang.Object; (java.base@17.0.18)
Total          2010        5028000
";
const AFTER: &str = " num     #instances         #bytes  class name
----------------------------------------------
   1:          1000        5000000  [B
   2:         51000        1224000  shop.Order
   3:           100          16000  shop.Basket
Total         52100        6240000
";

fn grown(report: &Report) -> Vec<(&str, u64, u64)> {
    let view = report.jvms[0].evidence.histogram.as_ref().unwrap();
    view.grown.iter().map(|row| (&*row.class, row.instances, row.size.0)).collect()
}

#[test]
fn one_histogram_gives_the_largest_classes() {
    let report = pasted(BEFORE);
    let classes: Vec<_> =
        panel(&report, "Largest classes").rows.iter().map(|row| &*row.cells[0]).collect();
    assert_eq!(classes, ["byte[]", "shop.Order", "java.lang.Object[]"]);
    assert_eq!(grown(&report), []);
}

#[test]
fn two_give_what_grew_even_when_the_shell_lists_after_first() {
    let expected = [("shop.Order", 50_000, 1_200_000), ("shop.Basket", 100, 16_000)];
    assert_eq!(grown(&pasted(&format!("{BEFORE}{AFTER}"))), expected);
    assert_eq!(grown(&report(&[text("after.txt", AFTER), text("before.txt", BEFORE)])), expected);
}

#[test]
fn a_class_beyond_the_cut_is_not_taken_for_new() {
    let head: String = BEFORE.split_inclusive('\n').take(5).collect();
    assert_eq!(grown(&pasted(&format!("{head}{AFTER}"))), [("shop.Order", 50_000, 1_200_000)]);
}

#[test]
fn a_histogram_is_read_on_one_line_and_behind_a_prefix() {
    let rows = [
        " num #instances #bytes class name (module)",
        "-------",
        " 1: 10 8000 [B (java.base@17)",
        " 2: 5 400 shop.Cart",
        "Total 15 8400",
    ];
    let classes = |paste: String| {
        let evidence = read(&[text("paste", &paste)]);
        evidence.runs[0]
            .snapshots_of::<pausetrail_model::ClassHistogram>()
            .next()
            .unwrap()
            .content
            .classes
            .clone()
    };
    let clean = classes(rows.join("\n"));
    assert_eq!(clean.len(), 2);
    assert_eq!(classes(rows.join(" ")), clean);
    assert_eq!(classes(rows.map(|row| format!("> {row}\n")).concat()), clean);
}
