package io.embertap.cli;

import io.embertap.launch.ServiceClient;
import picocli.CommandLine.Option;

/** The flag of the commands that read a service. */
final class ServiceOption {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The service (default http://localhost:8470). Its token comes from EMBERTAP_HTTP_TOKEN.")
    private String url = "http://localhost:8470";

    ServiceClient client() {
        return new ServiceClient(url, System.getenv(ServiceClient.TOKEN_VARIABLE));
    }
}
