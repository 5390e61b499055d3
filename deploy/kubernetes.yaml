# Set the image and the broker, then create the secret and apply:
#   kubectl create secret generic nvstream --from-literal=NVSTREAM_WEB_TOKEN=... \
#     --from-literal=NVSTREAM_SASL_USERNAME=... --from-literal=NVSTREAM_SASL_PASSWORD=...
apiVersion: apps/v1
kind: StatefulSet  # for the snapshots, which `nvstream restore` needs if the lexicon's topic is lost
metadata:
  name: nvstream-worker
spec:
  replicas: 3
  serviceName: nvstream
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: nvstream}
  template:
    metadata:
      labels: {app: nvstream}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set NVSTREAM_* variables
      terminationGracePeriodSeconds: 30  # above --shutdown-timeout
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: nvstream:0.3.0
          env:
            - {name: NVSTREAM_BROKER, value: "kafka:9093"}
            - {name: NVSTREAM_TLS, value: "true"}
            - {name: NVSTREAM_LOG_FORMAT, value: json}
          envFrom:
            - secretRef: {name: nvstream}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 3Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 10
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: snapshots, mountPath: /var/lib/nvstream}
  volumeClaimTemplates:
    - metadata: {name: snapshots}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: nvstream
spec:
  selector: {app: nvstream}
  ports:
    - {name: http, port: 80, targetPort: http}
