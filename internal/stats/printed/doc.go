// Package printed reads t-tests as papers print them, and compares them with a study's observations.
//
// It takes text without mark-up, as the package manuscript gives it. There a subscript follows
// "_", a superscript follows "^", and "|" divides the cells of a table's row.
//
// # Map
//
// [ReadPaper] and [ReadExcerpt], in read.go, do the first two steps. Those know nothing of any study.
// [Paper.Match] does the next two, and [Paper.Review] the last.
//
//  1. Find each figure, such as "p < .01". lexer.go lists the readers, and each lexer_*.go has those
//     for one kind of figure. They are built on cursor.go and number.go.
//  2. Gather the figures into a [Test]. prose.go goes sentence by sentence, and table*.go row by row.
//     Both call gather.go. Before it places a figure, interpret.go, kinds_of_p.go and spreads.go
//     settle what that is. Afterwards, subject.go sets apart what is about something else.
//  3. Pair each figure with the right value, in compare.go. study.go has the values and the rule for
//     rounding. groups.go and labels.go decide whose each mean is.
//  4. Decide which tests report a [Study]. likeness.go and student.go rank one test against one study,
//     and paper.go shares the tests among the studies of a run.
//  5. Explain the result. review.go finds the cause of a mismatch, and uncompared.go what was left out.
//
// # Terms
//
// Take "Compost (M = 15.3) beat sand (M = 12.9), t(12.8) = 3.44, p = .005, but cost more (9.1 vs. 7.5)."
//
//   - A figure is one number with its meaning. A phrase is what the lexer reads at once: "t(12.8) = 3.44"
//     is one phrase, with two figures.
//   - Figures are listed if only punctuation parts them. The list that has the t is the test's core.
//   - A figure is loose if words part it from the core, as they do the two means.
//   - It is apart if it is in another sentence or clause, as the costs are. It then cannot show whose test this is.
//   - It is tentative if it is as likely to be about something else, as the costs also are. It is then
//     compared only if its value is like the study's.
//   - A test's own figures are neither apart nor tentative.
//   - An excerpt is text that someone has picked out as a study's result, so all of it must be right.
//
// A wrong figure that passes is worse than a false alarm. So a figure that is not
// compared is listed, and one that cannot be read is a mismatch.
package printed
