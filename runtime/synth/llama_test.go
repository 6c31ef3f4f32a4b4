package synth

import (
	"bytes"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"geak/runtime/journal"
)

// startLlama serves a model with random weights on loopback, and returns the base URL.
func startLlama(t *testing.T) string {
	t.Helper()
	program, err := exec.LookPath("llama-server")
	if err != nil {
		t.Skip("llama-server is not on PATH")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	listener.Close()

	var output bytes.Buffer
	// The grammar keeps the noise to ASCII: the server refuses to return text that is not UTF-8.
	server := exec.CommandContext(t.Context(), program, "--model", "tiny.gguf", "--host", "127.0.0.1", "--port", port, "--offline",
		"--api-key", testKey, "--chat-template", "chatml", "--threads", "1", "--parallel", "1", "--ctx-size", "4096",
		"--ignore-eos", "--grammar", "root ::= [a-z ]+")
	server.Dir, server.Stdout, server.Stderr = t.TempDir(), &output, &output
	writeFile(t, server.Dir, "tiny.gguf", string(tinyModel()))
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	for !healthy("http://" + address) {
		select {
		case <-ended:
			t.Fatalf("llama-server ended with %v:\n%s", server.ProcessState, &output)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return "http://" + address + "/v1"
}

func healthy(server string) bool {
	response, err := http.Get(server + "/health")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func TestRealLlamaServer(t *testing.T) {
	base := startLlama(t)
	connect := func(key string) *Endpoint {
		endpoint, err := NewEndpoint(EndpointConfig{Model: "tiny", BaseURL: base, Key: key, Temperature: new(float32(0))})
		if err != nil {
			t.Fatal(err)
		}
		return endpoint
	}
	if _, err := connect("wrong-key").Ask(t.Context(), question("hi")); err == nil || !strings.Contains(err.Error(), "was refused") {
		t.Errorf("a wrong key gave %v", err)
	}
	if reply, err := connect(testKey).Ask(t.Context(), question(strings.Repeat("x", 5000))); err != nil || !strings.Contains(reply.Failure, "context") {
		t.Errorf("a prompt beyond the context gave %+v, %v", reply, err)
	}

	const budget = 6000
	j := newJournal(t)
	drafts := writeAll(t, connect(testKey), j, Options{Tokens: budget, ReplyTokens: 40, Repairs: 1}, manyTasks(10)...)
	log, err := journal.Read(j.Dir())
	if err != nil {
		t.Fatal(err)
	}
	if usage := log.Usage(); usage.Estimated || usage.Total() > budget || usage.Total() < budget/2 {
		t.Errorf("the server counted %+v of a budget of %d", usage, budget)
	}
	if first := log.Exchanges[0]; first.Usage.Reply != 40 || first.Reply == "" || drafts[0].Status != journal.CutOff || drafts[0].Repairs != 1 {
		t.Errorf("the reply %q of %+v became %+v", first.Reply, first.Usage, drafts[0])
	}
}
