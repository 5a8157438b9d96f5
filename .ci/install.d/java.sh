# JDK 25 for the sample project: the machine's own, or conda-forge's.
for jdk in /usr/lib/jvm/*25*; do
  if [ -x "$jdk/bin/javac" ] && [ ! -e "$TOOLS/jdk25" ]; then
    mkdir -p "$TOOLS/jdk25/bin" "$TOOLS/jdk25/lib"
    ln -s "$jdk" "$TOOLS/jdk25/lib/jvm"
  fi
done
conda_install jdk25 openjdk=25
