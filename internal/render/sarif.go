package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
	"github.com/assay/assay/verify"
)

// SARIF is a [Writer] of SARIF 2.1.0, with a result for each finding.
type SARIF struct{ results jsonList }

// NewSARIF returns a SARIF writer to out.
func NewSARIF(out io.Writer) *SARIF {
	driver := sarifDriver{Name: version.Name, Version: version.Number()}
	for _, code := range verify.Codes() {
		driver.Rules = append(driver.Rules, newSARIFRule(code))
	}
	opening := fmt.Sprintf(`{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0",`+
		`"runs":[{"tool":{"driver":%s},"columnKind":"unicodeCodePoints","results":[`, compact(driver))
	return &SARIF{jsonList{out: out, opening: opening}}
}

func newSARIFRule(code verify.Code) sarifRule {
	explained := explain(code)
	rule := sarifRule{
		ID:               code,
		ShortDescription: sarifMessage{code.Title()},
		FullDescription:  sarifMessage{explained.meaning},
		Help:             sarifMessage{explained.meaning + " " + explained.advice},
	}
	rule.DefaultConfiguration.Level = code.Severity() // our severities are SARIF's levels
	return rule
}

// File writes the file's findings.
func (w *SARIF) File(file *verify.Result) {
	seen := map[string]int{}
	for _, finding := range file.Findings {
		identity := findingIdentity(file.Path, finding)
		seen[identity]++
		w.results.add(compact(sarifResult{
			RuleID:              finding.Code,
			Level:               finding.Severity,
			Message:             newSARIFMessage(finding.Message + ". Fix: " + finding.Fix),
			Locations:           []sarifLocation{newSARIFLocation(file.Path, finding)},
			OccurrenceCount:     finding.Count,
			PartialFingerprints: sarifFingerprints{fmt.Sprintf("%s:%d", identity, seen[identity])},
		}))
	}
}

// findingIdentity lets code review follow a finding from one commit to the next.
// It leaves out the line and the message, which change when other parts of the file do.
func findingIdentity(path string, finding verify.Finding) string {
	pointer := ""
	if finding.Pointer != nil {
		pointer = *finding.Pointer
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", fileURI(path), finding.Code, pointer))
	return hex.EncodeToString(sum[:8])
}

// newSARIFMessage keeps text as text. In a SARIF message, braces mark placeholders and "](" makes a link.
func newSARIFMessage(text string) sarifMessage {
	return sarifMessage{strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(printable.Escape(text))}
}

func newSARIFLocation(path string, finding verify.Finding) sarifLocation {
	var location sarifLocation
	physical := &location.PhysicalLocation
	physical.ArtifactLocation.URI = fileURI(path)
	physical.Region.StartLine = max(finding.Line, 1) // code review shows nothing for a result without a line
	physical.Region.StartColumn = finding.Column
	if finding.Pointer != nil && *finding.Pointer != "" {
		location.LogicalLocations = []sarifLogicalLocation{{*finding.Pointer}}
	}
	return location
}

// End writes how the run ended.
func (w *SARIF) End(summary verify.Summary) {
	gate := summary.Gate()
	invocation := sarifInvocation{ExecutionSuccessful: gate != verify.Unchecked, ExitCode: gate.ExitCode()}
	w.results.end(fmt.Sprintf(`],"invocations":[%s],"properties":{"summary":%s}}]}`,
		compact(invocation), compact(summary)))
}

// fileURI keeps a relative path relative, so that it resolves against the repository.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/") // a Windows path starts with its drive
	}
	return strings.NewReplacer("[", "%5B", "]", "%5D").Replace(uri.String())
}
