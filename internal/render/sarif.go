package render

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/assay/assay/internal/check"
	"github.com/assay/assay/internal/sys/printable"
	"github.com/assay/assay/internal/sys/version"
)

// SARIF returns a [Writer] of SARIF 2.1.0, with a result for each finding.
func SARIF(out io.Writer) Writer {
	driver := sarifDriver{Name: version.Name, Version: version.Number()}
	for _, code := range check.Codes {
		rule := sarifRule{ID: code.Name, ShortDescription: sarifMessage{code.Title}}
		rule.DefaultConfiguration.Level = code.Severity // our severities are SARIF's levels
		driver.Rules = append(driver.Rules, rule)
	}
	return &sarifWriter{list{out: out, opening: `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{` +
		`"tool":{"driver":` + string(encode(driver)) + `},"columnKind":"unicodeCodePoints","results":[`}}
}

type sarifWriter struct{ results list }

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID                   string       `json:"id"`
	ShortDescription     sarifMessage `json:"shortDescription"`
	DefaultConfiguration struct {
		Level check.Severity `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID          string           `json:"ruleId"`
	Level           check.Severity   `json:"level"`
	Message         sarifMessage     `json:"message"`
	Locations       [1]sarifLocation `json:"locations"`
	OccurrenceCount int              `json:"occurrenceCount,omitempty"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
	LogicalLocations []sarifLogicalLocation `json:"logicalLocations,omitempty"`
}

type sarifLogicalLocation struct {
	FullyQualifiedName string `json:"fullyQualifiedName"`
}

func (w *sarifWriter) File(file *check.File) {
	for _, finding := range file.Findings {
		result := sarifResult{RuleID: finding.Code, Level: finding.Severity, OccurrenceCount: finding.Count}
		// In a SARIF message, braces mark placeholders and "](" makes a link.
		result.Message.Text = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(printable.Escape(finding.Message + ". Fix: " + finding.Fix))
		location := &result.Locations[0]
		location.PhysicalLocation.ArtifactLocation.URI = fileURI(file.Path)
		// Code review shows nothing for a result without a line.
		location.PhysicalLocation.Region.StartLine, location.PhysicalLocation.Region.StartColumn = max(finding.Line, 1), finding.Column
		if finding.Pointer != nil && *finding.Pointer != "" {
			location.LogicalLocations = []sarifLogicalLocation{{*finding.Pointer}}
		}
		w.results.add(result)
	}
}

func (w *sarifWriter) End(summary check.Summary) {
	type invocation struct {
		ExecutionSuccessful bool `json:"executionSuccessful"`
		ExitCode            int  `json:"exitCode"`
	}
	w.results.end(`],"invocations":[` + string(encode(invocation{summary.ExitCode() < 2, summary.ExitCode()})) +
		`],"properties":{"summary":` + string(encode(summary)) + "}}]}")
}

// fileURI keeps a relative path relative, so that it resolves against the repository.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return strings.NewReplacer("[", "%5B", "]", "%5D").Replace(uri.String())
}
