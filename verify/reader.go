package verify

import (
	"bytes"
	"context"
	"errors"
	"io"
)

const (
	// headSize is how much of a large file is looked at first, to tell what it is.
	headSize = 64 << 10
	// smallSize is the size up to which a file is simply read whole. It has room for any valid Record.
	smallSize = 6 << 20
)

// Reader is [Bytes] for content of any size. It holds a Record, a KNOBE or a saved answer in
// memory, up to [MaxSize]. Any other large file is streamed, and is read only if the policy
// has a check for its bytes. A read error leaves the file unchecked.
//
// Give it an [io.Seeker], such as an [os.File], where you can. Text that cannot be read
// twice has to be held, up to [MaxSize], until it is known to have no seal at its end.
func Reader(ctx context.Context, name string, content io.Reader, policy Policy) *Result {
	return examine(name, policy, func(e *examination) { e.abandonOn(e.examineStream(ctx, content)) })
}

// abandonOn leaves the file unchecked if reading it failed, or was cancelled.
func (e *examination) abandonOn(err error) {
	if err == nil {
		return
	}
	*e = *newExamination(e.Path, e.policy) // what was found so far may rest on part of the file
	e.addFinding(CodeCannotRead, err.Error(), "Check that the file can be read to its end, and try again.")
}

func (e *examination) examineStream(ctx context.Context, content io.Reader) error {
	size := remainingSize(content)
	head, isWhole, err := readUpTo(content, nil, headSize, size)
	if err != nil {
		return err
	}
	if isWhole {
		e.examineContent(ctx, head)
		return nil
	}
	if size > MaxSize {
		return e.examineLarge(ctx, head, content, size)
	}

	needsWhole, err := mayBeKnownFormat(e.Path, head, content, size)
	if err != nil {
		return err
	}
	if !needsWhole {
		return e.examineLarge(ctx, head, content, size)
	}
	data, isWhole, err := readUpTo(content, head, MaxSize+1, size)
	if err != nil {
		return err
	}
	if isWhole {
		e.examineContent(ctx, data)
		return nil
	}
	return e.examineLarge(ctx, data, content, int64(len(data)))
}

// examineLarge is for a file that is not held whole. start is what has been read, and rest is
// the remainder. size is the file's, or as much as is known of it.
func (e *examination) examineLarge(ctx context.Context, start []byte, rest io.Reader, size int64) error {
	head := firstBytes(start, headSize)
	if kind := detectKind(e.Path, head); kind != nil {
		e.Format = kind.format
		kind.overLimit(e, head, size)
		return nil
	}
	return e.examineOther(ctx, otherFile{head: head, content: io.MultiReader(bytes.NewReader(start), rest), size: size})
}

// remainingSize returns 0 if the content cannot tell.
func remainingSize(content io.Reader) int64 {
	seeker, ok := content.(io.Seeker)
	if !ok {
		return 0
	}
	here, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	end, endErr := seeker.Seek(0, io.SeekEnd)
	if _, err := seeker.Seek(here, io.SeekStart); err != nil || endErr != nil {
		return 0
	}
	return end - here
}

// readUpTo adds to the bytes already read until there are limit of them, or the content ends.
// The expected size only saves growing the buffer.
func readUpTo(content io.Reader, already []byte, limit, expected int64) (data []byte, ended bool, err error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(expected, limit)+bytes.MinRead))
	buffer.Write(already)
	_, err = io.CopyN(buffer, content, limit-int64(len(already)))
	if errors.Is(err, io.EOF) {
		return buffer.Bytes(), true, nil
	}
	return buffer.Bytes(), false, err
}

// mayBeKnownFormat reports whether a file must be read whole to be checked. Its head has been read.
func mayBeKnownFormat(name string, head []byte, content io.Reader, size int64) (bool, error) {
	if detectKind(name, head) != nil {
		return true, nil
	}
	if !newSample(name, head).mayHoldTraces() {
		return false, nil
	}
	seeker, canSeek := content.(io.ReadSeeker)
	if size <= smallSize || !canSeek {
		return true, nil
	}
	return findTraces(name, head, seeker)
}

// findTraces looks through the rest of a file a window at a time, and then goes back to where it began.
// Each window is judged together with the head, since a format's traces count only after some starts.
func findTraces(name string, head []byte, rest io.ReadSeeker) (found bool, err error) {
	// Windows overlap so that no trace is cut in two. Both sizes are even, which keeps UTF-16 aligned.
	const windowSize, overlap = 1 << 20, 4 << 10
	buffer := make([]byte, len(head)+overlap+windowSize)
	copy(buffer, head)
	carried := buffer[len(head):][:overlap]
	copy(carried, head[len(head)-overlap:])

	var read int64
	for ended := false; !found && !ended; {
		n, err := io.ReadFull(rest, buffer[len(head)+overlap:])
		ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !ended {
			return false, err
		}
		read += int64(n)
		filled := buffer[:len(head)+overlap+n]
		found = detectKind(name, filled) != nil
		copy(carried, filled[len(filled)-overlap:])
	}
	_, err = rest.Seek(-read, io.SeekCurrent)
	return found, err
}
