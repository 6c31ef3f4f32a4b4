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
const MaxBytes = 128 << 20

// ReadText reads a file of at most limit bytes as text. It decompresses a .gz file, and
// honours and drops a byte order mark.
func ReadText(path string, limit int64) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return "", tooLarge(limit)
	}
	data, more, err := readStart(path, limit)
	if more {
		return "", tooLarge(limit)
	}
	return string(data), err
}

// Head is the start of what ReadText gives, for telling formats apart; "" if it cannot be read.
func Head(path string) string {
	data, _, _ := readStart(path, 4<<10)
	return string(data)
}

func readStart(path string, limit int64) (data []byte, more bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	var raw io.Reader = file
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if raw, err = gzip.NewReader(file); err != nil {
			return nil, false, err
		}
	}
	limited := &io.LimitedReader{R: raw, N: limit + 1}
	data, err = io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	return data, limited.N == 0, err
}

func tooLarge(limit int64) error {
	return &Error{Message: fmt.Sprintf("the file holds more than the limit of %g MB", float64(limit)/(1<<20))}
}

// plainSigns undoes what word processors and web pages do to blanks and minus signs.
func plainSigns(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\u2212", "-")
}
