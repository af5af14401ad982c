package check

import (
	"context"
	"strings"

	"github.com/assay/assay/knobe"
	"github.com/assay/assay/nomue"
)

// Bytes checks content that is already in memory. The name only helps to tell its format.
func (o *Options) Bytes(ctx context.Context, name string, data []byte) *File {
	return o.content(ctx, name, detect(name, data), data)
}

func (o *Options) content(ctx context.Context, path string, format Format, data []byte) *File {
	file := newFile(path, format)
	var computed string
	switch format {
	case Nomue:
		computed = file.record(data, nomue.Verify(data), o)
	case Knobe:
		computed = file.knobe(knobe.Verify(data), o)
	case Answer:
		file.savedAnswer(data, o)
	default:
		file = unrecognized(path, data)
	}
	if format != Unknown {
		if o.ExpectHash != "" {
			file.expectHash(o.ExpectHash, computed, data)
		}
		// A saved answer has a signer already, but must not slip past a policy.
		if format != Answer || o.Trust.signers != nil {
			file.signer(data, o)
		}
		if format != Answer {
			file.backing(ctx, o.Trust.registry)
		}
	}
	if o.FileHashes {
		file.SHA256 = fileHash(data)
	}
	return file.settle(o.Strict)
}

// record reports on a Record, and returns its computed digest if it has one.
func (f *File) record(data []byte, result *nomue.Result, o *Options) (computed string) {
	if f.Protocol = result.Report; result.Refusal != nil {
		f.Protocol = result.Refusal
	}
	result, undone := restoreRecord(data, result)
	f.examineRecord(result)
	if result.Refusal != nil && result.Faults[0].Kind == "syntax_error" {
		f.reportUnproven(data, recordRemains)
	}
	f.reportDamage(undone, "the content matches its digest", "Save the JSON alone, as UTF-8, or get it again as an attachment or a download.")
	if o.Permits != "" {
		f.leaveOut("permits", "what may be done with a Record, which carries no terms of use")
	}
	if result.Report == nil {
		return ""
	}
	if o.Detail {
		f.Study = result.Record
	}
	computed = strings.TrimPrefix(result.Report.RecordReference.ContentDigest, "sha256:")
	if isIntact(result) {
		f.SealedHash = computed
	}
	return computed
}

// knobe reports on a KNOBE, and returns its computed payload hash if it has one.
func (f *File) knobe(verified *knobe.File, o *Options) (computed string) {
	f.Protocol = verified.Verdict
	verified, undone := restoreKnobe(verified)
	if f.examineKnobe(verified); verified.Verdict.State == knobe.Unreadable {
		f.reportUnproven(verified.Bytes(), knobeRemains)
	}
	if verified.Verdict.BodyVerified == knobe.BodyMatches {
		f.SealedHash = string(verified.Verdict.Computed)
		f.reportDamage(undone, "the text and the terms match the seal", "Restore it with: assay knobe repair FILE.")
	} else {
		f.reportDamage(undone, "the terms match the seal, though the text is not proven", "Get it again as an attachment or a download.")
	}
	if o.Permits != "" {
		f.permits(verified, o)
	}
	if o.Detail && verified.Verdict.State != knobe.Unreadable {
		f.Terms = termsOf(f.Path, verified)
	}
	return string(verified.Verdict.Computed)
}

// ExplainRecord returns the findings that go with a Record's protocol result.
func ExplainRecord(data []byte, result *nomue.Result) []Finding {
	file := newFile("", Nomue)
	file.record(data, result, &Options{})
	return file.settle(false).Findings
}

// ExplainKnobe returns the findings that go with a KNOBE's protocol verdict.
func ExplainKnobe(verified *knobe.File) []Finding {
	file := newFile("", Knobe)
	if verified.Bytes() != nil {
		file.knobe(verified, &Options{})
	}
	return file.settle(false).Findings
}
