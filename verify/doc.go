// Package verify answers "is this real?" for one file, and says how far the answer goes.
//
// It is what the command assay verify runs. It works out whether a file is a nomue
// Record, a KNOBE or a saved registry answer, checks it, and explains what is wrong:
//
//	result := verify.Bytes(ctx, "memo.knobe.md", data, verify.Policy{})
//	if result.Gate != verify.Pass {
//		for _, finding := range result.Findings {
//			fmt.Println(finding.Message, finding.Fix)
//		}
//	}
//
// Only the gate [Pass] is a yes. There is no error to forget: what cannot be checked
// has the gate [Unchecked], and a finding that says why.
//
// # Two layers
//
// [Result.Protocol] is the protocol's own verdict on the bytes as they are, blind spots
// included. For example, the KNOBE protocol accepts a file whose text was edited. The
// checks and findings sit beside that verdict, cover those blind spots, and decide the gate.
//
// # Trust
//
// A seal or a digest has no key, so anyone can edit a file and seal it again. To learn
// who stands behind a file, give the [Policy] a [SignatureChecker] or a [Registry]. A
// saved answer needs an [AnswerChecker]. The package
// [github.com/assay/assay/verify/trusted] has one of each.
//
// A file of any other kind, such as a PDF, has no seal. It is checked as [RawBytes] if the
// policy has a signature, a registry's record or an expected hash for it. [Reader] does
// that in little memory, whatever the file's size.
//
// This package itself uses no files, network or environment, and builds for WebAssembly.
// It reads the clock only to date a Record's report and to limit the time spent on it.
// Its functions are safe for concurrent use.
//
// # What stays compatible
//
// A [Result] marshals to one entry of "files" in the JSON report assay.report/1. Members,
// formats, checks and codes may be added. The wording of messages may change, so branch
// on [Code] and [CheckName]. Messages may quote the file: escape them where you show them.
package verify
