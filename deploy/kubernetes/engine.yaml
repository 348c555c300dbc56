apiVersion: apps/v1
kind: Deployment
metadata: {name: engine}
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0} # a new engine has caught up before an old one hands over
  selector:
    matchLabels: &labels {app.kubernetes.io/name: fixvenue, app.kubernetes.io/component: engine}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9879", prometheus.io/scheme: https}
    spec:
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: *labels}
              matchLabelKeys: [pod-template-hash] # so that a rollout needs no third machine
      containers:
        - name: engine
          image: fixvenue
          args: [engine, --config, /etc/fixvenue/config/venue.yaml, --node, $(POD_NAME), --log-format, json]
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: GOMEMLIMIT # so that garbage alone cannot get the pod killed
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
          envFrom:
            - secretRef: {name: stores}
          ports:
            - {name: admin, containerPort: 9879}
          # Liveness must not use /readyz, which fails on every node while Kafka is down.
          livenessProbe:
            httpGet: {path: /healthz, port: admin, scheme: HTTPS}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: admin, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
          # No CPU limit: a throttled engine looks dead to its standby.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/fixvenue/config, readOnly: true}
            - {name: stores-ca, mountPath: /etc/fixvenue/stores-ca, readOnly: true}
            - {name: admin-tls, mountPath: /etc/fixvenue/admin-tls, readOnly: true}
      volumes:
        - {name: config, configMap: {name: venue}}
        - {name: stores-ca, secret: {secretName: stores-ca}}
        - {name: admin-tls, secret: {secretName: admin-tls, defaultMode: 288}} # 0440
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: engine}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: fixvenue, app.kubernetes.io/component: engine}
