FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn --batch-mode package -Dquick -Dmaven.test.skip -pl listener,streams-app -am

FROM build AS build-examples
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn --batch-mode package -Dquick -Dmaven.test.skip -pl examples/harness,examples/jobs,examples/spark-4 -am

FROM eclipse-temurin:17-jre AS base
RUN useradd --uid 10001 --user-group --home-dir /var/lib/embertap --create-home embertap
COPY --from=build /src/bin /opt/embertap/bin
COPY --from=build /src/streams-app/target/lib /opt/embertap/streams-app/target/lib
COPY --from=build /src/streams-app/target/embertap-streams-app.jar /opt/embertap/streams-app/target/embertap-streams-app.jar
COPY --from=build /src/listener/target/embertap-listener.jar /opt/embertap/listener/target/embertap-listener.jar
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENTRYPOINT ["/opt/embertap/bin/embertap"]

# The service's image plus Spark and the example jobs, for docker-compose.yml.
FROM base AS examples
COPY --from=build-examples /src/examples/spark-4/target/jars /opt/embertap/examples/spark-4/target/jars
COPY --from=build-examples /src/examples/jobs/target/embertap-examples.jar /opt/embertap/examples/jobs/target/embertap-examples.jar
COPY --from=build-examples /src/examples/harness/target/embertap-harness.jar /opt/embertap/examples/harness/target/embertap-harness.jar

FROM base AS service
ENV EMBERTAP_DATA_DIR=/var/lib/embertap
# On this address the service starts only with a login, such as EMBERTAP_HTTP_TOKEN.
ENV EMBERTAP_HTTP_HOST=0.0.0.0
# RocksDB keeps its memory outside the heap.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50"
EXPOSE 8470
CMD ["serve"]
