package inspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/internal/format/charset"
	"github.com/assay/assay/internal/format/manuscript"
	"github.com/assay/assay/nomue"
	"github.com/assay/assay/verify"
)

// withManuscriptFromFiles moves a manuscript that was dropped together with its Records into the field for it.
// It does so only where nothing else could be meant.
func withManuscriptFromFiles(ctx context.Context, request Request) Request {
	wantsBytesChecked := !request.SignerKey.isEmpty() || strings.TrimSpace(request.ExpectedHash) != ""
	found := slices.IndexFunc(request.Files, isNamedLikeManuscript)
	if found < 0 || len(request.Files) < 2 || !request.Printed.isEmpty() || wantsBytesChecked {
		return request
	}
	for i, file := range request.Files {
		wanted := verify.Nomue
		if i == found {
			wanted = verify.Unknown
		}
		if quickResult(ctx, file).Format != wanted {
			return request
		}
	}
	paper := request.Files[found]
	content, err := io.ReadAll(io.LimitReader(paper.content(), manuscript.MaxSize+1))
	if err != nil {
		return request // it stays among the files, where it is reported as unreadable
	}
	request.Printed = Given{Content: content, FileName: paper.Name}
	request.Files = slices.Delete(slices.Clone(request.Files), found, found+1)
	return request
}

func isNamedLikeManuscript(file File) bool {
	endings := []string{".docx", ".tex", ".md", ".rmd", ".qmd", ".html", ".htm", ".txt"}
	return !file.InFolder && slices.Contains(endings, strings.ToLower(path.Ext(file.Name)))
}

// quickResult checks a file with no policy, only to learn what it is.
func quickResult(ctx context.Context, file File) *verify.Result {
	return verify.Reader(ctx, file.Name, file.content(), verify.Policy{OmitSHA256: true})
}

// addPaper takes a pasted sentence or a manuscript, and the files whose Records share it.
func (t *trust) addPaper(ctx context.Context, given Given, files []File) *Problem {
	if given.isEmpty() {
		return nil
	}
	paper, problem := readPaper(given)
	if problem != nil {
		return problem
	}
	t.policy.Paper = paper.Among(func(yield func(*nomue.Record) bool) {
		for _, file := range files {
			if !yield(quickResult(ctx, file).Content.Observations()) {
				return
			}
		}
	})
	if given.FileName == "" {
		t.origins = append(t.origins, "a printed result, "+given.origin())
	} else {
		t.origins = append(t.origins, "a manuscript, "+given.origin())
	}
	return nil
}

func readPaper(given Given) (*verify.Paper, *Problem) {
	if given.FileName == "" {
		paper, err := verify.ReadExcerpt(string(given.Content))
		if err != nil {
			return nil, &Problem{PrintedField, fmt.Sprintf("That text cannot be used: %v.", err)}
		}
		return paper, nil
	}
	paper, err := verify.ReadPaper(given.FileName, given.Content)
	if err == nil {
		return paper, nil
	}
	message := fmt.Sprintf("That file cannot be used: %v.", err)
	if errors.Is(err, manuscript.ErrPDF) {
		message += " Copy the result's sentence from it, and paste that here."
	}
	if _, ok := errors.AsType[*charset.Error](err); ok {
		message += " Save it as UTF-8, or as a docx."
	}
	return nil, &Problem{PrintedField, message}
}
