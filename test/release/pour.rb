# Usage: ruby pour.rb FORMULA PREFIX [REVISION]
# Stands in for Homebrew, which cannot be installed where the tests run: it runs the formula's own download,
# install and test blocks, and lays the result out and links it as Homebrew does.
require "digest"
require "fileutils"
require "open-uri"
require "pathname"
require "tmpdir"

class Pathname
  def install(file) = (mkpath; FileUtils.mv(file, self))
end

class Formula
  class << self
    attr_reader :fields

    %i[desc homepage version license url sha256].each do |name|
      define_method(name) { |value| (@fields ||= {})[name] = value }
    end
    { on_macos: /darwin/, on_linux: /linux/, on_arm: /arm64|aarch64/, on_intel: /x86_64/ }.each do |name, platform|
      define_method(name) { |&block| block.call if RUBY_PLATFORM.match?(platform) }
    end
    def test(&block) = @fields[:test] = block
  end

  attr_accessor :prefix, :testpath

  def version = self.class.fields[:version]
  def bin = prefix/"bin"
  def doc = prefix/"share/doc/keepsake"
  def system(*words) = Kernel.system(*words.map(&:to_s), exception: true)
  def shell_output(command) = `#{command}`.tap { raise "#{command} failed" unless $?.success? }
  def assert_match(expected, actual) = actual.include?(expected) || raise("#{expected} is not in #{actual}")

  def generate_completions_from_executable(*command)
    %w[bash zsh fish].each { |shell| (prefix/"completions.#{shell}").write(shell_output([*command, shell].join(" "))) }
  end
end

formula_path, root, revision = ARGV
load formula_path
root = Pathname(root)
formula = Keepsake.new
formula.prefix = root/"Cellar/keepsake/#{formula.version}#{revision}"
older = Pathname.glob(root/"Cellar/keepsake/*")

Dir.mktmpdir do |stage|
  Dir.chdir(stage)
  IO.copy_stream(URI.open(Keepsake.fields[:url]), "archive")
  raise "wrong checksum" unless Digest::SHA256.file("archive").hexdigest == Keepsake.fields[:sha256]

  formula.system "tar", "-xzf", "archive"
  formula.install
  formula.testpath = Pathname(stage)
  formula.instance_eval(&Keepsake.fields[:test])
end

{ "opt/keepsake" => formula.prefix, "bin/keepsake" => formula.bin/"keepsake" }.each do |link, target|
  (root/link).dirname.mkpath
  FileUtils.rm_f(root/link)
  File.symlink(target, root/link)
end
older.each(&:rmtree)
