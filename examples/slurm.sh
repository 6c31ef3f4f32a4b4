#!/bin/bash
#SBATCH --nodes=8 --ntasks-per-node=1 --cpus-per-task=32 --time=4:00:00
# One job runs the server and the coordinator on its first node, and a worker on every node.
# If its time runs out, `geak resume runs/gls` goes on from there.

export NATS_USER=geak NATS_PASSWORD=$(openssl rand -hex 16)
url=nats://$(hostname):4222
dir=$(mktemp -d)
echo 'authorization { user: $NATS_USER, password: "'"$NATS_PASSWORD"'" }' > "$dir/nats.conf"
nats-server -js -sd "$dir" -c "$dir/nats.conf" &
sleep 2

srun --cpus-per-task="$SLURM_CPUS_PER_TASK" geak worker --nats "$url" &
geak evolve tsp.gls --run runs/gls --nats "$url"
