# An image of `sleet serve`. It runs as a user with no privileges, and on MySQL, MariaDB or PostgreSQL writes no file.
# From the checkout:
#
#   ./sleet --version    # builds the archive
#   docker build -f id-server/deploy/Dockerfile -t sleet id-cli/target
#   docker run --read-only -p 8080:8080 -e SLEET_URL -e SLEET_USER -e SLEET_PASSWORD -e SLEET_TOKEN sleet
FROM eclipse-temurin:21-jre

ADD sleet-*.tar.gz /opt/
RUN mv /opt/sleet-* /opt/sleet

# Without -UsePerfData, the JVM would try to write to /tmp.
ENV SLEET_BIND=0.0.0.0
ENV SLEET_JAVA_OPTS="-Xmx128m -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError"

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["/opt/sleet/bin/sleet"]
CMD ["serve"]
