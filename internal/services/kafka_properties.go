package services

// javaOptions suit brokers that share a machine and live for minutes: the optimising compiler would take its CPU
// in the middle of a measurement.
var javaOptions = []string{
	"-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true",
	"-Dorg.slf4j.simpleLogger.showDateTime=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
}

// clusterProperties keep a broker small, and have the cluster notice a dead one in 4 s instead of 9.
const clusterProperties = `
process.roles=broker,controller
controller.quorum.voters=%[1]s
controller.listener.names=CONTROLLER
inter.broker.listener.name=PEER
listener.security.protocol.map=CLIENT:%[2]s,DETOUR:%[2]s,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT
offsets.topic.replication.factor=%[3]d
auto.create.topics.enable=false
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
num.network.threads=2
num.io.threads=4
log.segment.delete.delay.ms=1000
log.cleaner.dedupe.buffer.size=2097152
`

// memberProperties have a second listener for clients, since a broker tells them where to connect, and those that
// take the detour must stay on it.
const memberProperties = `
node.id=%[1]d
log.dirs=%[2]s
listeners=CLIENT://%[3]s,PEER://%[4]s,CONTROLLER://%[5]s,DETOUR://%[6]s
advertised.listeners=CLIENT://%[3]s,PEER://%[4]s,CONTROLLER://%[5]s,DETOUR://%[7]s
`

const secureProperties = `
ssl.keystore.type=PEM
ssl.keystore.location=%[1]s
ssl.truststore.type=PEM
ssl.truststore.location=%[2]s
listener.name.client.ssl.client.auth=requested
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.client.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%[3]s="%[4]s";
listener.name.client.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.client.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.detour.sasl.enabled.mechanisms=SCRAM-SHA-512
listener.name.detour.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
`
