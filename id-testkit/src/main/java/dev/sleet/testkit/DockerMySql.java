package dev.sleet.testkit;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.mysql.MySQLContainer;

/** MySQL 8.4 in a container, which Testcontainers removes when the JVM exits. */
final class DockerMySql {
    private DockerMySql() {}

    /** Looks for a local engine's socket first, as Testcontainers is slow and loud about finding none. */
    static boolean isAvailable() {
        String dockerHost = System.getenv().getOrDefault("DOCKER_HOST", "");
        Stream<Path> sockets = dockerHost.isEmpty()
                ? Stream.of(
                        Path.of("/var/run/docker.sock"),
                        Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"),
                        Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"))
                : Stream.of(dockerHost)
                        .filter(host -> host.startsWith("unix://"))
                        .map(host -> Path.of(host.substring("unix://".length())));
        return sockets.anyMatch(Files::exists) && DockerClientFactory.instance().isDockerAvailable();
    }

    static Server start() throws UnknownHostException {
        MySQLContainer container =
                new MySQLContainer("mysql:8.4").withUsername("root").withCommand("--max-connections=2000");
        // A build that runs in a container itself reaches the engine's ports through a gateway, and not on loopback.
        if (InetAddress.getByName(container.getHost()).isLoopbackAddress()) {
            PortBinding onLoopback =
                    new PortBinding(Ports.Binding.bindIp(Server.LOOPBACK), ExposedPort.tcp(MySQLContainer.MYSQL_PORT));
            container.withCreateContainerCmdModifier(
                    command -> Objects.requireNonNull(command.getHostConfig()).withPortBindings(onLoopback));
        }
        container.start();
        return Server.inPlainText(
                Engine.MYSQL,
                container.getHost(),
                container.getMappedPort(MySQLContainer.MYSQL_PORT),
                container.getUsername(),
                container.getPassword());
    }
}
