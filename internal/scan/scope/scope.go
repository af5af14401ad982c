// Package scope says which of a folder's files a run reports. It reads no files, so the browser page can share it.
package scope

import "github.com/assay/assay/verify"

// AccountsForEveryFile reports whether a file of no known format leaves its folder unchecked.
// Stripping a file's seal and renaming it must not get it past a policy.
func AccountsForEveryFile(p verify.Policy) bool {
	return p.Strict || p.Permits != "" || p.Signatures != nil || p.Registry != nil
}

// IsSkippedInFolder reports whether a result is left out if its file was found in a folder, and not named.
func IsSkippedInFolder(result *verify.Result, policy verify.Policy) bool {
	if policy.FailsOnlyAsNotARecord(result) {
		return true
	}
	// An expected hash is one file's, so the folder's other files are not failed for lacking it.
	lacksTheHash := result.Format == verify.RawBytes && result.Gate == verify.Fail
	return !AccountsForEveryFile(policy) && (IsUnrecognized(result) || lacksTheHash)
}

// IsUnrecognized reports whether a file was read, and is of no format that assay knows.
func IsUnrecognized(result *verify.Result) bool {
	return len(result.Findings) > 0 && result.Findings[0].Code == verify.CodeUnrecognizedFormat
}
