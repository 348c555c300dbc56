# From the top of the repository: docker build -f deploy/docker/Dockerfile -t fixvenue .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && deploy/notices.sh >THIRD-PARTY-NOTICES.txt && mkdir -p /empty/fixvenue

FROM scratch
COPY --from=build /src/fixvenue /usr/local/bin/
COPY --from=build /src/THIRD-PARTY-NOTICES.txt /usr/share/doc/fixvenue/
# A volume mounted on the folder takes its owner.
COPY --from=build --chown=65532:65532 /empty/ /var/lib/
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
USER 65532:65532
ENV HOME=/var/lib/fixvenue
WORKDIR /var/lib/fixvenue
EXPOSE 9878 9879
ENTRYPOINT ["/usr/local/bin/fixvenue"]
CMD ["up", "--config", "/etc/fixvenue/venue.yaml", "--log-format", "json"]
