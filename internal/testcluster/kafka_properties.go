package testcluster

// clusterProperties keep a broker small, and have the cluster notice a dead one in 4 s instead of 9.
const clusterProperties = `
process.roles=broker,controller
controller.quorum.voters=%s
controller.listener.names=CONTROLLER
inter.broker.listener.name=PEER
listener.security.protocol.map=CLIENT:%s,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT
offsets.topic.replication.factor=%d
auto.create.topics.enable=false
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
num.network.threads=2
num.io.threads=4
log.cleaner.dedupe.buffer.size=2097152
`

const memberProperties = `
node.id=%d
log.dirs=%s
listeners=CLIENT://%s,PEER://%s,CONTROLLER://%s
`

const secureProperties = `
ssl.keystore.type=PEM
ssl.keystore.location=%s
ssl.truststore.type=PEM
ssl.truststore.location=%s
listener.name.client.ssl.client.auth=requested
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.client.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%s="%s";
listener.name.client.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.client.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
`
