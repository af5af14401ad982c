package verify

import (
	"bytes"
	"context"
	"fmt"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// MaxSize is the size of the largest file whose content is examined. Checking bytes alone has no limit.
const MaxSize = knobe.MaxSize

// Bytes checks a file's content against a policy.
//
// The name helps to tell the format, is passed to the [SignatureChecker], and becomes
// [Result.Path]. Use "-" for text that has none. The context bounds the trust checks.
// The result's [Content] refers to data, so do not change data while you use it.
func Bytes(ctx context.Context, name string, data []byte, policy Policy) *Result {
	return examine(name, policy, func(e *examination) {
		if len(data) > MaxSize {
			e.abandonOn(e.examineLarge(ctx, data, bytes.NewReader(nil), int64(len(data))))
			return
		}
		e.examineContent(ctx, data)
	})
}

// ExplainRecord returns the findings for data that [nomue.Verify] has already judged.
// Unlike [Bytes], it takes the data for a Record whatever it looks like.
func ExplainRecord(data []byte, result *nomue.Result) []Finding {
	return examine("", Policy{}, func(e *examination) {
		e.data = data
		e.examineRecord(result)
	}).Findings
}

// ExplainKnobe returns the findings for a file that [knobe.Verify] has already judged.
func ExplainKnobe(file *knobe.File) []Finding {
	return examine("", Policy{}, func(e *examination) {
		// A file that could not be read has a verdict, but no bytes to explain.
		if file.Bytes() != nil {
			e.examineKnobe(file)
		}
	}).Findings
}

// examine runs some checks under a valid policy, and decides the gate.
func examine(name string, policy Policy, checks func(*examination)) (result *Result) {
	defer func() {
		// A bug that one file meets must not end a run over thousands, or a server.
		if cause := recover(); cause != nil {
			e := newExamination(name, policy)
			e.addFinding(CodeInternalError, fmt.Sprint("assay failed on this file: ", cause),
				"Report this to assay's maintainers, with the file.")
			result = e.finish()
		}
	}()
	e := newExamination(name, policy)
	if err := policy.Validate(); err != nil {
		e.addFinding(CodeInvalidPolicy, err.Error(), "Correct the policy. This says nothing about the file.")
		return e.finish()
	}
	checks(e)
	e.checkPrinted()
	return e.finish()
}

func (e *examination) examineContent(ctx context.Context, data []byte) {
	e.data = data
	e.Content.Bytes = data
	if !e.policy.OmitSHA256 {
		e.SHA256 = e.fileHash()
	}
	if kind := detectKind(e.Path, data); kind != nil {
		e.Format = kind.format
		kind.check(ctx, e)
	} else {
		file := otherFile{head: data, content: bytes.NewReader(data), size: int64(len(data))}
		e.abandonOn(e.examineOther(ctx, file))
	}
}

// checkOrigin asks which version a sealed file is, and who stands behind it.
func (e *examination) checkOrigin(ctx context.Context) {
	e.checkExpectedHash()
	e.checkSignature()
	e.checkRegistry(ctx)
}

func overTheLimit() string {
	return fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)
}
