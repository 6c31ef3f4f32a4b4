package main

import (
	"context"

	"geak/runtime/eval"
	"geak/runtime/eval/cluster"
)

// natsFlags is embedded in each command that can send its evaluations to workers.
type natsFlags struct {
	NATS         string `name:"nats" group:"Workers" placeholder:"URL" help:"The NATS server between commands and their workers."`
	NATSUser     string `name:"nats-user" group:"Workers" env:"NATS_USER" placeholder:"NAME" help:"A user of that server."`
	NATSPassword string `name:"nats-password" group:"Workers" env:"NATS_PASSWORD" placeholder:"TEXT" help:"That user's password."`
	NATSCreds    string `name:"nats-creds" group:"Workers" env:"NATS_CREDS" placeholder:"FILE" help:"A credentials file."`
	NATSCA       string `name:"nats-ca" group:"Workers" env:"NATS_CA" placeholder:"FILE" help:"The authority of the server's TLS certificate."`
	NATSCert     string `name:"nats-cert" group:"Workers" env:"NATS_CERT" placeholder:"FILE" help:"The client's TLS certificate."`
	NATSKey      string `name:"nats-key" group:"Workers" env:"NATS_KEY" placeholder:"FILE" help:"That certificate's key."`
}

func (f *natsFlags) clusterOptions() cluster.Options {
	return cluster.Options{
		URL: f.NATS, User: f.NATSUser, Password: f.NATSPassword, Credentials: f.NATSCreds,
		CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey,
		Notice: notice,
	}
}

// evaluator is the workers behind --nats, or else a pool in this process. Call done at the end.
func (f *natsFlags) evaluator(ctx context.Context, jobs int) (e eval.Evaluator, done func(), err error) {
	if f.NATS == "" {
		return eval.NewPool(jobs), func() {}, nil
	}
	coordinator, err := cluster.Connect(ctx, f.clusterOptions())
	if err != nil {
		return nil, nil, err
	}
	return coordinator, coordinator.Close, nil
}
