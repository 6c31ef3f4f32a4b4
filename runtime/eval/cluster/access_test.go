package cluster_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"geak/runtime/eval/cluster"
	"geak/runtime/eval/cluster/natstest"
)

// selfSigned writes a certificate for 127.0.0.1 that is also its own authority, and its key.
func selfSigned(t *testing.T) (certFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	if certErr != nil || keyErr != nil {
		t.Fatal(certErr, keyErr)
	}
	write := func(kind string, data []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	return write("CERTIFICATE", cert), write("PRIVATE KEY", key)
}

func TestPasswordsAndTLS(t *testing.T) {
	t.Parallel()
	cert, key := selfSigned(t)
	server := natstest.Start(t, "--user", "study", "--pass", "s3cret", "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
	right := cluster.Options{URL: server.URL(), User: "study", Password: "s3cret", CA: cert, Cert: cert, Key: key}
	for name, spoil := range map[string]func(*cluster.Options){
		"a wrong password":      func(o *cluster.Options) { o.Password = "guess" },
		"an unknown authority":  func(o *cluster.Options) { o.CA = "" },
		"no client certificate": func(o *cluster.Options) { o.Cert, o.Key = "", "" },
	} {
		wrong := right
		spoil(&wrong)
		if _, err := cluster.Connect(deadline(t), wrong); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
	inURL := cluster.Options{URL: strings.Replace(server.URL(), "//", "//study:s3cret@", 1), CA: cert, Cert: cert, Key: key}
	late := onNotice("waiting for a worker", func() { serve(t, right, 1) })
	inURL.Notice = func(message string) {
		if late(message); strings.Contains(message, "s3cret") {
			t.Errorf("the password is shown in %q", message)
		}
	}
	assertAsLocal(t, connect(t, inURL), tasksOf(t, &shuffle{}, 5), nil)
}
