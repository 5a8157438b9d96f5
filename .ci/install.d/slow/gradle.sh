# examples/gradle is built with no network, so its dependencies go into Maven's local repository.
conda_install gradle gradle
for artifact in $(grep -oP "test\w+ '\K(?!dev.proxyproof)[^']+" examples/gradle/build.gradle); do
  mvn -B -q -N org.apache.maven.plugins:maven-dependency-plugin:3.8.1:get -Dartifact="$artifact"
done
