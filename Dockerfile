# The lab as an image: a plain proxy, which captures direct traffic when it is given NET_ADMIN.
# docs/reference/containers.md shows how to use it.

# Any image with a JDK 17 or newer and Maven.
ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-17
# Any Debian or Ubuntu image.
ARG RUNTIME_IMAGE=debian:12-slim

FROM ${BUILD_IMAGE} AS build
RUN jlink --output /opt/java --no-header-files --no-man-pages --add-modules \
    java.instrument,java.logging,java.management,java.naming,java.sql,java.xml,jdk.crypto.ec,jdk.httpserver,jdk.unsupported
COPY . /src
RUN cd /src \
    && MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" \
       mvn -B -q -Dquick -Dmaven.test.skip=true -pl scenarios/jar -am package \
    && mkdir /image \
    && cp scenarios/jar/target/proxyproof.jar scenarios/lab/src/main/resources/dev/proxyproof/internal/workload/image/*.sh /image

FROM ${RUNTIME_IMAGE}
COPY --from=build /opt/java /opt/java
ENV PATH=/opt/java/bin:$PATH
COPY --from=build /image /opt/proxyproof
RUN bash /opt/proxyproof/install.sh
USER 31280:31280
EXPOSE 3128 3129
HEALTHCHECK --interval=2s --timeout=10s --start-period=60s CMD ["proxyproof", "health"]
ENTRYPOINT ["proxyproof"]
CMD ["serve"]
