package synth

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"geak/runtime/output"
	"geak/runtime/problem/files"
)

// Folder is the Source that writes each prompt as NAME.prompt.md and waits for NAME.reply.md. If the folder
// holds a model.txt, its text is recorded as the programs' origin.
type Folder struct {
	Prefix string // of each NAME, so that runs can share the folder
	Model  string // the origin, where there is no model.txt; "dir" if empty

	dir    string
	notify func(string)
}

const pollInterval = 100 * time.Millisecond

// NewFolder returns the source for a folder, which the first prompt creates. Notify, which may be nil,
// hears of each prompt that waits.
func NewFolder(dir string, notify func(string)) *Folder { return &Folder{dir: dir, notify: notify} }

// ReadsPrompts is true.
func (*Folder) ReadsPrompts() bool { return true }

// Ask posts the prompt and waits for as long as it takes.
func (f *Folder) Ask(ctx context.Context, request Request) (Reply, error) {
	request.ID = f.Prefix + request.ID
	stem := filepath.Join(f.dir, request.ID)
	if err := f.post(stem+".prompt.md", request); err != nil {
		return Reply{}, err
	}
	text, err := f.await(ctx, stem)
	name, _ := files.ReadText(filepath.Join(f.dir, "model.txt"), MaxReplyBytes) // optional
	reply := Reply{Text: text, Model: cmp.Or(oneLine(plainText(name), 100), f.Model, "dir")}
	if refusal, ok := errors.AsType[*files.Error](err); ok {
		reply.Failure, err = refusal.Error(), nil
	}
	return reply, err
}

func promptFile(request Request) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "<!-- Save the answer beside this file as %s.reply.md -->\n", request.ID)
	for _, message := range request.Messages {
		fmt.Fprintf(&text, "\n# %s\n\n%s\n", message.Role, message.Content)
	}
	if request.MaxTokens > 0 && request.MaxTokens < defaultReplyTokens {
		fmt.Fprintf(&text, "\nAnswer in at most %d characters.\n", request.MaxTokens*bytesPerToken)
	}
	return text.Bytes()
}

// post refuses to replace another prompt, since the reply beside it would answer the wrong question.
func (f *Folder) post(path string, request Request) error {
	prompt := promptFile(request)
	posted, err := os.ReadFile(path)
	switch {
	case err == nil && (request.Reworded || plainText(string(posted)) == plainText(string(prompt))):
		return nil
	case err == nil:
		return fmt.Errorf("%s holds another run's prompt: give each run an exchange folder of its own", path)
	}
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	return output.File{Content: prompt}.Write(path)
}

// await returns a reply once two looks in a row find the same text, so that a file is not taken while
// it is being written.
func (f *Folder) await(ctx context.Context, stem string) (string, error) {
	var last string
	for look := 0; ; look++ {
		text, err := readReplyFile(stem)
		if err != nil || text != "" && text == last {
			return text, err
		}
		if look == 0 && text == "" && f.notify != nil {
			f.notify(fmt.Sprintf("waiting for %s.reply.md, the answer to %s.prompt.md", stem, filepath.Base(stem)))
		}
		last = text
		if err := sleep(ctx, pollInterval); err != nil {
			return "", err
		}
	}
}

// readReplyFile also takes the endings that editors give a file. It returns nothing if there is none yet.
func readReplyFile(stem string) (string, error) {
	for ending := range strings.FieldsSeq(".md .txt .md.txt .py .gk") {
		if text, err := files.ReadText(stem+".reply"+ending, MaxReplyBytes); !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
	}
	return "", nil
}
