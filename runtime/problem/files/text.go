package files

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits an instance or solution file, after decompression.
const MaxBytes = 100 << 20

// ReadText reads a file of at most limit bytes as text. It decompresses a .gz file, and
// honours and drops a byte order mark.
func ReadText(path string, limit int64) (string, error) {
	size, err := sizeOf(path, limit)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if size <= limit {
		text.Grow(int(size))
		size, err = copyText(&text, path, limit+1)
	}
	if size > limit {
		return "", tooLarge(limit)
	}
	return text.String(), err
}

// Head is the start of what ReadText gives, for telling formats apart; "" if it cannot be read.
func Head(path string) string {
	var text strings.Builder
	_, _ = copyText(&text, path, 4<<10)
	return text.String()
}

func isGzip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// sizeOf finds out whether a file is too large without holding it in memory.
func sizeOf(path string, limit int64) (int64, error) {
	if isGzip(path) {
		return copyText(io.Discard, path, limit+1)
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func copyText(w io.Writer, path string, most int64) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var raw io.Reader = file
	if isGzip(path) {
		if raw, err = gzip.NewReader(file); err != nil {
			return 0, err
		}
	}
	return io.CopyBuffer(w, io.LimitReader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), most), make([]byte, 4<<10))
}

func tooLarge(limit int64) error {
	return &Error{Message: fmt.Sprintf("the file holds more than the limit of %g MB", float64(limit)/(1<<20))}
}

// plainSigns undoes what word processors and web pages do to blanks and minus signs.
func plainSigns(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\u2212", "-")
}
